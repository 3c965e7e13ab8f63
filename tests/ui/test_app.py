import os
import subprocess
import sys

import pytest

SPKID = [sys.executable, "-m", "spkid_gui"]

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses X11's variables and POSIX signals")


def test_without_a_screen_it_says_what_to_do():
    screenless = {
        key: value for key, value in os.environ.items() if "DISPLAY" not in key and "QT_" not in key
    }
    done = subprocess.run(SPKID, env=screenless, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and "no screen" in done.stderr
