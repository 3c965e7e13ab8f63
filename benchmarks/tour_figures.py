"""Draws the pictures of the tour and of the Inspector's manual, from the synthetic demo voices.

xvfb-run -a -s "-screen 0 1920x1080x24" python -m benchmarks.tour_figures
"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSettings

from spkid_gui.charts.chart import ChartGrid
from spkid_gui.charts.export import picture
from spkid_gui.inspection.decision_charts import decision_figure
from spkid_gui.inspection.example import OutsideSpeakers, example
from spkid_gui.inspection.inspector import Inspector
from spkid_gui.inspection.pca import pca_charts, sample_features
from spkid_gui.inspection.tracks import tracks_figure
from spkid_gui.inspection.voices import mixtures_chart
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.ui.app import make_application, open_window
from spkid_gui.ui.theme import theme
from tests.libraries import enrolled_library
from tests.ui.driving import click, wait, wait_until
from tests.virtual_microphone import sound_server

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs" / "images"


def draw_tour() -> None:
    recipe = load_recipe()
    trial = example(recipe, OutsideSpeakers.of_demo())
    inspection, voices = Inspector().inspect(trial), trial.recognizer.voices
    inks, pca = inspection.inks(list(voices).index), pca_charts(recipe, sample_features(recipe))
    for name, (height, figure) in {
        "projection": (3.4, ChartGrid([[pca["axes"], pca["eigenvalues"]]])),
        "mixtures": (2.6, ChartGrid([[mixtures_chart(trial.recognizer, who, inks[who]) for who in voices]])),
        "weights": (4.2, tracks_figure(inspection, inks, names=["spectrogram", "snr", "weight"])),
        "evidence": (2.8, tracks_figure(inspection, inks, names=["evidence", "totals"])),
        "decision": (1.1, ChartGrid(decision_figure(inspection, inks).rows[:1])),
    }.items():
        bare = replace(figure, inches=(9, height), title="", caption="")
        (IMAGES / f"tour-{name}.png").write_bytes(picture(bare, "png", dpi=110))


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
