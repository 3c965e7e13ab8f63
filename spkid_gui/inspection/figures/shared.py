"""What the figures have in common."""

from matplotlib.figure import Figure

from spkid_gui.inspection.study import Inspection
from spkid_gui.lab.figures import COLOURS, MUTED
from spkid_gui.storage.text import clean_label


def colour_of(inspection: Inspection, speaker: str | None) -> str:
    """Those whose evidence is plotted have a colour each, and the rest are grey."""
    return COLOURS[inspection.speakers.index(speaker)] if speaker in inspection.speakers else MUTED


def shortened(text: str, most: int = 22) -> str:
    shown = clean_label(text)
    return shown if len(shown) <= most else shown[: most - 1] + "…"


def heading(figure: Figure, title: str, details: str) -> None:
    """A title over the plots, and a line of details under them."""
    figure.suptitle(shortened(title, 80), x=0.01, ha="left", fontweight="bold")
    figure.supxlabel(shortened(details, 150), x=0.01, ha="left", fontsize="medium", color=MUTED)
