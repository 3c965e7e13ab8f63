"""Say who speaks in each file. For a recording of several people, use `spkid timeline`."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from spkid_gui.audio.files import STANDARD_INPUT
from spkid_gui.cli import options, results
from spkid_gui.cli.output import ProgressBar, warn
from spkid_gui.corpus.recordings import open_recording
from spkid_gui.errors import explain
from spkid_gui.parallel import in_parallel, not_in_workers
from spkid_gui.progress import part_of
from spkid_gui.workspace import clips


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help=options.RECORDING_HELP)
    options.add_track(parser)
    options.add_json(parser)
    options.add_recognition(parser)


def run(arguments: Namespace) -> int:
    recognizer = options.ready_recognizer(arguments)
    recipe = {"recipe": recognizer.recipe.name}
    status, done, total = 0, 0, len(arguments.files)

    def identified(file: str) -> tuple[dict[str, Any], str, list[str]]:
        """The result as fields and as words, and the warnings."""
        recording = open_recording(file, arguments.track)
        blocks = clips.watched_blocks(recording, part_of(watched, done / total, (done + 1) / total))
        try:
            decision = clips.identify(recognizer, blocks, arguments.weighting, arguments.caution)
        except Exception as error:  # whatever it is, it must not stop the other files
            message = explain(error)
            return results.error_fields(message) | recipe, f"error. {message}", []
        track = {"track": recording.track} if len(recording.tracks) > 1 else {}
        return (
            results.as_fields(decision) | track | recipe,
            f"{results.as_words(decision)} [{recognizer.recipe.name}]",
            options.reading_notes(recording),
        )

    each = map if STANDARD_INPUT in arguments.files else in_parallel  # other processes have no standard input
    with ProgressBar() as progress:
        watched = not_in_workers(progress)
        for file, (fields, words, notes) in zip(
            arguments.files, each(identified, arguments.files), strict=True
        ):
            progress.clear()
            for note in notes:
                warn(note)
            print(json.dumps({"file": file, **fields}) if arguments.json else f"{file}: {words}", flush=True)
            status, done = status or int(fields["verdict"] == "error"), done + 1
            progress(done / total, "Listening")
    return status
