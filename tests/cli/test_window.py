import os
import subprocess
import sys

STUBBORN_JOB = """
import signal, sys, time
import numpy as np
from spkid_gui.cli import main
from spkid_gui.workspace import demo
from spkid_gui.engine import engine

def never_reports(workspace, progress):
    matrix = np.ones((1500, 1500), np.float32)
    while signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        time.sleep(0.01)
    print("working", flush=True)
    signal.raise_signal(signal.SIGTERM)
    while True:
        matrix @ matrix

demo.enrol_demo_voices, engine.CLOSE_SECONDS = never_reports, 0.1
sys.exit(main(["--demo"]))
"""


PLAYING_DEMO = """
import signal, sys
from spkid_gui.cli import main
from spkid_gui.engine.listener import Listener

def push_and_stop(self, *arguments, push=Listener.push):
    if self.seconds > 0.5:
        signal.raise_signal(signal.SIGTERM)
    return push(self, *arguments)

Listener.push = push_and_stop
sys.exit(main(["--demo"]))
"""


def test_closing_the_demo_while_it_plays_prints_no_leak_and_leaves_no_file(tmp_path):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "TMPDIR": str(tmp_path)}
    run = subprocess.run(
        [sys.executable, "-c", PLAYING_DEMO], env=environment, capture_output=True, timeout=120
    )
    assert run.returncode == 0 and b"nanobind" not in run.stderr and b"Traceback" not in run.stderr
    assert not list(tmp_path.glob("spkid*")) and not os.path.lexists(os.environ["SPKID_LIBRARY"])


def test_closing_the_demo_is_clean_even_if_a_job_will_not_stop(tmp_path):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "TMPDIR": str(tmp_path)}
    run = subprocess.run(
        [sys.executable, "-c", STUBBORN_JOB], env=environment, capture_output=True, timeout=120
    )
    assert (run.returncode, run.stdout.strip()) == (0, b"working"), run.stderr
    assert not list(tmp_path.glob("spkid*")) and not os.path.lexists(os.environ["SPKID_LIBRARY"])
