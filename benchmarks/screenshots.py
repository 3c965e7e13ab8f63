"""Takes the manual's pictures of the real window, which listens to the synthetic demo voices.

xvfb-run -a -s "-screen 0 1920x1080x24" python -m benchmarks.screenshots [--shared DIR]

The Lab is shown on the corpus's `sessions`.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSettings

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.degradations import noise_at_snr, pink_noise
from spkid_gui.paths import resource_path
from spkid_gui.ui.app import make_application, open_window
from spkid_gui.ui.shell.main_window import MainWindow
from spkid_gui.ui.theme import theme
from tests.libraries import enrolled_library
from tests.ui.driving import click, drop_files, private_microphone, wait, wait_until
from tests.virtual_microphone import VirtualMicrophone

IMAGES = Path(__file__).parents[1] / "docs" / "images"
DEMO = resource_path("demo")
ROOM_SNR_DB = 17


def save(widget: MainWindow, name: str) -> None:
    IMAGES.mkdir(exist_ok=True)
    widget.grab().save(str(IMAGES / f"{name}.png"), quality=0)  # for PNG, the most compression


def listening(window: MainWindow, microphone: VirtualMicrophone) -> None:
    """The conversation in a noisy room, so that the weights have something to do."""
    speech = read_audio(DEMO / "conversation.opus")
    noise = noise_at_snr(pink_noise(len(speech), np.random.default_rng(0)), speech, ROOM_SNR_DB)
    theme().set_appearance("dark")
    live = window.show_page("live")
    click(live, "Listen")
    microphone.play(speech + noise)

    def named_after(seconds: float) -> bool:
        decision, turns = live.feed.decision, live.feed.turns
        return live.feed.now > seconds and bool(decision and decision.speaker) and turns[-1].seconds > 2.5

    wait_until(lambda: named_after(16))
    save(window, "live")
    click(live, "Present")
    wait_until(lambda: named_after(34))
    save(live.presenter, "presenter")
    live.presenter.close()
    click(live, "Stop")
    microphone.stop()


def conversation(window: MainWindow, microphone: VirtualMicrophone) -> None:
    theme().set_appearance("light")
    page = window.show_page("conversation")
    page.open_file(DEMO / "conversation.opus")
    wait_until(lambda: page.document)
    page.editor.table.select([4])
    wait(0.5)
    save(window, "conversation")


def enrolling(window: MainWindow, microphone: VirtualMicrophone) -> None:
    stranger = min((DEMO / "strangers").iterdir())
    window.context.enrol(stranger.name)
    page = window.show_page("enrol")
    microphone.play(*sorted(stranger.iterdir()))
    click(page, "Record")
    wait_until(lambda: page.reading.passage.sentences_read > 1)
    save(window, "enrol")
    window.show_page("speakers")
    microphone.stop()
    wait(3)
    save(window, "speakers")


def lab(window: MainWindow, speakers: Path) -> None:
    page = window.show_page("lab")
    click(page, "Ramp grid")
    drop_files(page, speakers)
    click(page, "Run")
    wait_until(lambda: not window.context.bridge.busy)
    wait(0.5)
    click(page, "Use the best ramp")
    window.context.notices.dismiss_all()
    wait(0.5)
    save(window, "lab")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    shared = parser.parse_args().shared.resolve()
    with tempfile.TemporaryDirectory() as folder, private_microphone():
        application = make_application()
        preferences = QSettings(str(Path(folder, "window.ini")), QSettings.Format.IniFormat)
        window = open_window(enrolled_library(Path(folder, "library")), preferences)
        window.show()
        wait_until(lambda: window.context.bridge.recognizer is not None)
        for scene in (listening, conversation, enrolling):
            scene(window, VirtualMicrophone())
        lab(window, shared / "corpus" / "sessions")
        window.close()
        application.quit()


if __name__ == "__main__":
    main()
