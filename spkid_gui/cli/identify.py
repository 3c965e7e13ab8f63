"""Say who speaks in each file. For a recording of several people, use `spkid timeline`."""

import json
from argparse import ArgumentParser, Namespace

from spkid_gui.cli import options, results
from spkid_gui.cli.output import ProgressBar
from spkid_gui.corpus.recordings import open_recording
from spkid_gui.errors import explain
from spkid_gui.progress import part_of
from spkid_gui.workspace import clips


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help=options.RECORDING_HELP)
    options.add_track(parser)
    options.add_json(parser)
    options.add_recognition(parser)


def run(arguments: Namespace) -> int:
    recognizer = options.ready_recognizer(arguments)
    status, total = 0, len(arguments.files)
    with ProgressBar() as progress:
        for done, file in enumerate(arguments.files):
            progress(done / total, "Listening")
            recording = open_recording(file, arguments.track)
            blocks = clips.watched_blocks(recording, part_of(progress, done / total, (done + 1) / total))
            try:
                decision = clips.identify(recognizer, blocks, caution=arguments.caution)
                fields, words = results.as_fields(decision), results.as_words(decision)
                if len(recording.tracks) > 1:
                    fields["track"] = recording.track
            except Exception as error:  # whatever it is, it must not stop the other files
                message = explain(error)
                status, fields, words = 1, results.error_fields(message), f"error. {message}"
            progress.clear()
            if fields["verdict"] != "error":
                options.report_reading(recording)
            print(json.dumps({"file": file, **fields}) if arguments.json else f"{file}: {words}", flush=True)
    return status
