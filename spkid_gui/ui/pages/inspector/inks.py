"""Colours for the few speakers that one inspection shows."""

from spkid_gui.inspection.study import Inspection
from spkid_gui.ui.theme import Ink, theme


def speaker_inks(inspection: Inspection) -> dict[str | None, Ink]:
    """Each keeps their usual colour, unless they have none or it is taken: then they get the first free."""
    free: list[Ink] = list(range(len(theme().scheme.series)))
    inks: dict[str | None, Ink] = {}
    for name in sorted(inspection.speakers):  # not by rank, which changes during a drag
        usual = theme().speaker_ink(name)
        inks[name] = free.pop(free.index(usual) if usual in free else 0)
    return inks
