"""Draws the pictures of the tour and of the Inspector's manual, from the synthetic demo voices.

xvfb-run -a -s "-screen 0 1920x1080x24" python -m benchmarks.tour_figures
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from PySide6.QtCore import QSettings

from spkid_gui.inspection.axes import compare_axes, sample_features
from spkid_gui.inspection.example import example
from spkid_gui.inspection.figures import decision, frames, models
from spkid_gui.inspection.question import Inspector
from spkid_gui.lab.figures import rendered, styled_figure
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.ui.app import make_application, open_window
from spkid_gui.ui.theme import theme
from tests.libraries import enrolled_library
from tests.ui.driving import click, wait, wait_until
from tests.virtual_microphone import sound_server

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs" / "images"


@contextmanager
def picture(name: str, height: float) -> Iterator[Figure]:
    with styled_figure(9, height) as figure, rc_context({"savefig.dpi": 110}):
        yield figure
        (IMAGES / f"tour-{name}.png").write_bytes(rendered(figure, "png"))


def draw_tour() -> None:
    recipe = load_recipe()
    question = example(recipe)
    inspection = Inspector().inspect(question)
    with picture("projection", 3.2) as figure:
        left, right = figure.subplots(1, 2)
        models.draw_axes(left, compare_axes(sample_features(recipe)))
        models.draw_eigenvalues(right, recipe.pca)
    with picture("mixtures", 2.4) as figure:
        for axes, (name, voice) in zip(
            figure.subplots(1, 2), question.recognizer.voices.items(), strict=True
        ):
            models.draw_mixtures(axes, name, voice)
    with picture("weights", 3.8) as figure:
        frames.draw_lanes(figure, inspection, ["spectrogram", "snr", "weight"])
    with picture("evidence", 2.8) as figure:
        frames.draw_lanes(figure, inspection, ["evidence", "totals"])
    with picture("decision", 1.6) as figure:
        left, right = figure.subplots(1, 2, sharex=True)
        decision.draw_ranking(left, inspection, inspection.unweighted, "Unweighted")
        decision.draw_ranking(right, inspection, inspection.weighted, "Weighted")


def photograph_window(folder: Path) -> None:
    application = make_application()
    preferences = QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat)
    window = open_window(enrolled_library(folder / "library"), preferences)
    theme().set_appearance("light")
    window.show()
    inspector = window.show_page("inspector")
    click(inspector, "Show me an example")
    wait_until(lambda: inspector.showing)
    for page in "inspector", "models":
        window.show_page(page)
        wait(1)
        wait_until(lambda: not window.context.bridge.busy)
        wait(0.2)
        window.grab().save(str(IMAGES / f"{page}.png"), quality=0)
    window.close()
    application.quit()


def main() -> None:
    draw_tour()
    with tempfile.TemporaryDirectory() as folder, sound_server() as (_, address):
        os.environ.update(PULSE_SERVER=address, ALSA_CONFIG_PATH=str(ROOT / "tests" / "alsa.conf"))
        photograph_window(Path(folder))


if __name__ == "__main__":
    main()
