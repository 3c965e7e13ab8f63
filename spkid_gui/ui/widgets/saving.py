"""Saving a plot or table under a name that the user picks."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from spkid_gui.storage.text import file_name
from spkid_gui.ui.context import Context
from spkid_gui.ui.widgets.file_drop import pick_destination


def save_as(
    parent: QWidget, context: Context, stem: str, suffix: str, save: Callable[[Path], object]
) -> None:
    """Ask where, and run `save` off the window's thread. `suffix`, such as "png", is added if missing."""
    kind = suffix.upper()
    chosen = pick_destination(
        parent, f"Export as {kind}", f"{file_name(stem)}.{suffix}", f"{kind} (*.{suffix})"
    )
    if chosen is None:
        return
    path = chosen if chosen.suffix.lower() == f".{suffix}" else chosen.with_name(f"{chosen.name}.{suffix}")
    if path != chosen and path.exists():  # the dialog asked only about the name as it was typed
        context.notices.post(
            f"{path.name} exists already. To replace it, choose it by its full name.", "error"
        )
        return
    context.bridge.run(
        lambda *_: save(path), lambda _: context.notices.post(f"Saved {path.name}.", "good"), saves=True
    )
