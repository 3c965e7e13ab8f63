"""What all tests share: voices, a virtual microphone, and distance from the user's own data and devices."""

import json
import os
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import settings

from spkid_gui.audio.devices import list_devices
from spkid_gui.paths import resource_path
from spkid_gui.recipes import campplus
from tests.hub import stand_in_hub
from tests.libraries import enrolled_library
from tests.virtual_microphone import VirtualMicrophone, sound_server

_TESTS = Path(__file__).parent
_NO_SERVER = f"unix:{os.devnull}"
_HAS_OUTER_SERVER = "VIRTUAL_MIC_PID" in os.environ  # the caller has started a virtual microphone

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def pytest_configure(config):
    """Let ALSA know of no device but the sound server, so that no test reaches a real microphone."""
    folder = tempfile.TemporaryDirectory(prefix="spkid-")  # ALSA cannot take a path with a space in it
    config.add_cleanup(folder.cleanup)
    os.environ["ALSA_CONFIG_PATH"] = shutil.copy(_TESTS / "alsa.conf", folder.name)
    if not _HAS_OUTER_SERVER:
        os.environ["PULSE_SERVER"] = _NO_SERVER


class Demo:
    """The synthetic voices. Ada and Bo are to be enrolled; Cy is the stranger."""

    ada, bo, stranger = "Ada (synthetic)", "Bo (synthetic)", "Cy (synthetic)"
    names = (ada, bo)
    folder = resource_path("demo")
    conversation = folder / "conversation.opus"

    def takes(self, name):
        """Three files of about 10 s."""
        return sorted((self.folder / "enroll" / name).iterdir())

    def clips(self, name):
        """Eight files of 3 s, with other words."""
        return sorted((self.folder / ("strangers" if name == self.stranger else "test") / name).iterdir())

    @property
    def turns(self):
        return json.loads(self.conversation.with_suffix(".json").read_text())


@pytest.fixture(scope="session")
def demo():
    return Demo()


@pytest.fixture(scope="session")
def corpus():
    """Real speech, laid out as <set>/<role>/<speaker>/<file>. It is not part of the project."""
    folder = Path(os.environ.get("SPKID_CORPUS", _TESTS.parent.parent / "shared" / "corpus"))
    if not folder.is_dir():
        pytest.skip("needs a corpus of real speech: set SPKID_CORPUS")
    return folder


@pytest.fixture(scope="session")
def campplus_file():
    """A copy of the pretrained network. It is not part of the project."""
    if not (path := os.environ.get("SPKID_CAMPPLUS")):
        pytest.skip("needs a copy of CAM++: set SPKID_CAMPPLUS")
    return Path(path)


@pytest.fixture
def neural(campplus_file, _away_from_the_users_data):
    """The pretrained network has been added."""
    campplus.model_path().parent.mkdir()
    campplus.model_path().symlink_to(campplus_file.absolute())


@pytest.fixture(autouse=True)
def _network_for_its_recipe(request):
    """A test that runs for every recipe has the network when it comes to that one."""
    if hasattr(request.node, "callspec") and "neural" in request.node.callspec.id.split("-"):
        request.getfixturevalue("neural")


@pytest.fixture(autouse=True)
def _away_from_the_users_data(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for kind in ("DATA", "CONFIG", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    monkeypatch.setenv("SPKID_LIBRARY", str(home / "library"))
    monkeypatch.setenv("SPKID_MODELS", str(home / "models"))


@contextmanager
def _pointed_at(address):
    """Point PortAudio, here and in child processes, at a sound server, and afterwards back."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PULSE_SERVER", address)
        list_devices("input", rescan=True)
        yield
    list_devices("input", rescan=True)


@pytest.fixture
def hub(monkeypatch):
    """A stand-in for the Hugging Face hub, with a small graph in the place of CAM++, and a neural recipe."""
    with stand_in_hub(monkeypatch) as server:
        yield server


@pytest.fixture
def no_devices():
    with _pointed_at(_NO_SERVER):
        yield


@pytest.fixture
def own_sound_server():
    """The process of a sound server for this test alone. `kill()` pulls the microphone's plug."""
    if sys.platform != "linux" or not shutil.which("pulseaudio"):
        pytest.skip("needs PulseAudio for a virtual microphone")
    with sound_server() as (server, address), _pointed_at(address):
        yield server


@pytest.fixture
def virtual_microphone(request):
    """The default input hears what `play` is given, and what spkid plays. Otherwise it gives zeros."""
    if not _HAS_OUTER_SERVER:
        request.getfixturevalue("own_sound_server")
    microphone = VirtualMicrophone()
    yield microphone
    microphone.stop()


@pytest.fixture
def library_folder(tmp_path):
    """With Ada and Bo enrolled."""
    return enrolled_library(tmp_path / "library")
