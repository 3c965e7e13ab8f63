"""What a user can do to the speakers. Each edit says what it did, and most can be taken back."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from spkid_gui.dsp.units import Audio
from spkid_gui.errors import SpkidError
from spkid_gui.formats import counted, duration
from spkid_gui.progress import Progress
from spkid_gui.storage import archive
from spkid_gui.storage.records import NewTake
from spkid_gui.workspace.enrolment import Enrolment
from spkid_gui.workspace.workspace import NAMING, Workspace

_NAMES_LISTED = 5


class Edit(NamedTuple):
    message: str
    undo: Callable[[], object] | None = None
    """Acts on the library that was edited. It may hold the only copy of what was removed."""


def add_speech(workspace: Workspace, name: str, audio: Audio, label: str) -> Edit:
    enrolment = workspace.add_takes(name, [(audio, label)])
    if not enrolment.added:
        return Edit(f"{enrolment.speaker} already has that speech.")
    (take,) = enrolment.added
    who = f"the guest {enrolment.speaker}" if enrolment.guest else enrolment.speaker
    return Edit(
        f"Added {duration(take.speech_seconds)} of speech to {who}.", partial(workspace.undo, enrolment)
    )


def replace_take(workspace: Workspace, take_id: int, by: Enrolment) -> Edit:
    """Remove a take, now that its successor is safely stored. Undoing it removes the successor."""
    removal = workspace.library.remove_take(take_id)

    def undo() -> None:
        workspace.library.restore(removal)
        workspace.undo(by)

    return Edit("Replaced the take.", undo)


def remove_take(workspace: Workspace, take_id: int) -> Edit:
    removal = workspace.library.remove_take(take_id)
    (name,) = (speaker.name for speaker in removal.speakers.values())
    what = f"a take of {name}" if workspace.library.take_ids(name) else f"{name}, whose only take that was"
    return Edit(f"Removed {what}.", partial(workspace.library.restore, removal))


def remove_speakers(workspace: Workspace, names: Sequence[str]) -> Edit:
    removal = workspace.library.remove_speaker(*names)
    removed = [speaker.name for speaker in removal.speakers.values()]
    who = ", ".join(removed) if len(removed) <= _NAMES_LISTED else counted(len(removed), "speaker")
    return Edit(f"Removed {who}.", partial(workspace.library.restore, removal))


def rename(workspace: Workspace, name: str, new_name: str) -> Edit:
    workspace.library.rename(name, new_name)
    return Edit(f"{name} is now called {new_name}.", partial(workspace.library.rename, new_name, name))


def merge(workspace: Workspace, name: str, into: str) -> Edit:
    workspace.library.merge(name, into)
    return Edit(f"Merged {name} into {into}.", partial(workspace.library.unmerge, name))


def unmerge(workspace: Workspace, name: str) -> Edit:
    into = workspace.library.unmerge(name)
    return Edit(f"{name} and {into} are two speakers again.", partial(workspace.library.merge, name, into))


def remove_group(workspace: Workspace, group: str) -> Edit:
    undo = partial(workspace.library.save_group, group, workspace.library.groups().get(group, []))
    workspace.library.remove_group(group)
    return Edit(f"Deleted the group {group}. Its members are still enrolled.", undo)


def add_guest(workspace: Workspace, name: str, audio: Audio) -> Edit:
    enrolment = workspace.add_takes(name, [(audio, "Recorded as a guest")], guest=True)
    return Edit(f"{enrolment.speaker} is enrolled as a guest.")


def keep_guest(workspace: Workspace, name: str) -> Edit:
    guests = workspace.guests
    with NAMING:
        if name not in workspace.guest_names():
            raise SpkidError(f'There is no guest called "{name}" any more. Look in the list of guests.')
        takes = guests.takes(name)
        copies = [NewTake(guests.audio(one.id), one.label, one.speech_seconds, one.snr_db) for one in takes]
        workspace.library.add_takes(name, copies)
        for take in takes:  # and not one that has come meanwhile
            guests.remove_take(take.id)
    return Edit(f"{name} is now among the speakers, and will be kept.")


def export_speakers(
    workspace: Workspace, path: Path, names: Sequence[str] | None, progress: Progress
) -> Edit:
    exported, left_out = archive.export_speakers(workspace.library, path, names, progress)
    for sentence in left_out:
        workspace.warn(sentence)
    return Edit(f"Exported {counted(len(exported), 'speaker')} to {path}.")


def import_speakers(workspace: Workspace, path: Path, on_clash: archive.OnClash, progress: Progress) -> Edit:
    names = archive.import_speakers(workspace.library, path, on_clash, progress)
    listed = f": {', '.join(names)}" if 0 < len(names) <= _NAMES_LISTED else ""
    return Edit(f"Imported {counted(len(names), 'speaker')}{listed}.")
