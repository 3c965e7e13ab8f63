import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soxr

from spkid_gui import Speakers, SpkidError
from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.units import RATE


def test_the_documented_lines_run_without_qt_or_portaudio(demo, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    example = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    (tmp_path / "ada.wav").write_bytes(demo.takes(demo.ada)[0].read_bytes())
    (tmp_path / "clip.wav").write_bytes(demo.clips(demo.ada)[0].read_bytes())
    check = "import sys; assert not {'PySide6', 'sounddevice'} & set(sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", example + check], cwd=tmp_path, text=True)
    assert printed.split()[:2] == ["known", "Ada"]


LAYOUTS = {
    "float64": lambda samples: samples.astype(float),
    "int16": lambda samples: (samples * 32767).astype(np.int16),
    "floats on the scale of integers": lambda samples: samples * 32767,
    "channels last": lambda samples: np.column_stack([samples, -samples]),
    "channels first": lambda samples: np.vstack([0 * samples, samples]),
    "list": lambda samples: samples.tolist(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_array_gives_the_speaker_of_its_file(library_folder, demo, layout):
    samples = soxr.resample(read_audio(demo.clips(demo.bo)[0]), RATE, 44_100)
    assert Speakers(library_folder).identify(LAYOUTS[layout](samples), rate=44_100).speaker == demo.bo


def test_enrolling_arrays_and_removing(library_folder, demo):
    speakers = Speakers(library_folder)
    *takes, clip = demo.clips(demo.stranger)
    assert len(speakers.enroll("Cy", *map(read_audio, takes), rate=RATE).added) == len(takes)
    assert speakers.identify(clip).speaker == "Cy"
    speakers.remove("Cy")
    assert speakers.names == list(demo.names) and speakers.identify(clip).verdict == "unknown"


@pytest.mark.parametrize(
    ("recording", "options", "cause"),
    [
        (np.zeros(100), {}, "rate="),
        ("a.wav", {"rate": RATE}, "needs no rate"),
        (np.full(100, np.nan), {"rate": RATE}, "finite"),
        (np.zeros(100), {"rate": 16}, "hertz"),
        (np.zeros((100, 100)), {"rate": RATE}, "channels"),
        ("a.wav", {"caution": 50}, "0 to 1"),
        ("missing.wav", {}, "no such file"),
    ],
)
def test_wrong_input_is_explained(library_folder, recording, options, cause):
    with pytest.raises(SpkidError, match=cause):
        Speakers(library_folder).identify(recording, **options)
