"""Add recordings to a speaker, new or not. About half a minute of speech gives a good model."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path

from spkid_gui.audio.files import AnyPath
from spkid_gui.cli import options
from spkid_gui.cli.output import ProgressBar, warn
from spkid_gui.corpus.folders import find_speaker_folders
from spkid_gui.errors import SpkidError
from spkid_gui.formats import counted
from spkid_gui.parallel import in_parallel
from spkid_gui.progress import part_of, tracked
from spkid_gui.storage.database import LibraryError
from spkid_gui.workspace.enrolment import Enrolment
from spkid_gui.workspace.workspace import Workspace

SCANT_SPEECH_SECONDS = 5.0


def configure(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s NAME FILE... [options]\n       %(prog)s --folders DIR [options]"
    parser.add_argument("name", nargs="?", metavar="NAME")
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="a recording, a folder of them, or - for standard input"
    )
    parser.add_argument("--folders", type=Path, metavar="DIR", help="enrol each sub-folder under its name")
    options.add_track(parser)
    options.add_recipe(parser)


def run(arguments: Namespace) -> int:
    if (arguments.name is not None) if arguments.folders else not arguments.files:
        arguments.usage_error("give a name and at least one file, or else --folders")
    recordings = _by_folder(arguments.folders) if arguments.folders else {arguments.name: arguments.files}
    workspace = options.open_workspace(arguments)
    _ = workspace.recipe  # so that one that cannot be loaded is refused before anything is stored
    with ProgressBar() as progress:
        enrolments = _store(workspace, recordings, arguments.track, progress)
        workspace.recognizer(part_of(progress, 0.2, 0.9))
        checking = tracked(range(len(enrolments)), part_of(progress, 0.9, 1), "Checking the takes")
        doubts = in_parallel(lambda index: workspace.take_warnings(enrolments[index]), checking)
        for enrolment, warnings in zip(enrolments, doubts, strict=True):
            for warning in warnings:
                progress.clear()
                warn(f"{enrolment.speaker}: {warning.message}" if arguments.folders else warning.message)
    whole = len(enrolments) == len(recordings) and not any(one.failures for one in enrolments)
    return 0 if whole else 1


def _by_folder(folder: Path) -> dict[str, list[Path]]:
    speakers, skipped = find_speaker_folders(folder)
    for entry in [*skipped, *(entry for found in speakers.values() for entry in found.skipped)]:
        warn(str(entry))
    if not speakers:
        raise SpkidError(
            f"{folder} has no sub-folder with recordings. For one person, use `spkid enroll NAME DIR`."
        )
    return {name: found.files for name, found in speakers.items()}


def _store(
    workspace: Workspace,
    recordings: Mapping[str, Sequence[AnyPath]],
    track: int | None,
    progress: ProgressBar,
) -> list[Enrolment]:
    enrolments = []
    for done, (name, paths) in enumerate(recordings.items()):
        stage = part_of(part_of(progress, 0, 0.2), done / len(recordings), (done + 1) / len(recordings))
        try:
            enrolment = workspace.add_files(name, paths, stage, track)
        except LibraryError:
            raise
        except SpkidError as error:  # one speaker's trouble does not stop the others
            progress.clear()
            warn(str(error))
            continue
        progress.clear()
        _report(workspace, enrolment)
        enrolments.append(enrolment)
    return enrolments


def _report(workspace: Workspace, enrolment: Enrolment) -> None:
    for sentence in (*enrolment.failures, *enrolment.notes):
        warn(sentence)
    if enrolment.multitrack:
        warn(options.OTHER_TRACKS)
    speaker = workspace.library.speaker(enrolment.speaker)
    added, seconds = counted(len(enrolment.added), "take"), speaker.speech_seconds
    print(f"{speaker.name}: {added} added, {seconds:.0f} s of speech in all", flush=True)
    if seconds < SCANT_SPEECH_SECONDS:
        warn(f'"{speaker.name}" has only {seconds:.1f} s of speech, and may go unrecognised. Add more.')
