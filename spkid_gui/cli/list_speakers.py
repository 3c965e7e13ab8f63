"""List the enrolled speakers."""

import json
from argparse import ArgumentParser, Namespace

from spkid_gui.cli import options, results
from spkid_gui.cli.output import warn
from spkid_gui.storage.records import Speaker

# Names come last, since their width on screen varies with the script.
_HEADING = "takes    speech      SNR  speaker"


def configure(parser: ArgumentParser) -> None:
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    contents = options.open_workspace(arguments).contents()
    speakers = contents.speakers
    if not speakers:
        warn(results.NOBODY_ENROLLED)
    elif not arguments.json:
        print(_HEADING)
    for speaker in speakers:
        print((_as_json if arguments.json else _as_row)(speaker, contents.groups_of(speaker.name)))
    return 0


def _as_json(speaker: Speaker, groups: list[str]) -> str:
    figures = {"speech_seconds": round(speaker.speech_seconds, 1), "snr_db": round(speaker.snr_db, 1)}
    return json.dumps({"speaker": speaker.name, "takes": speaker.take_count, **figures, "groups": groups})


def _as_row(speaker: Speaker, groups: list[str]) -> str:
    row = f"{speaker.take_count:5} {speaker.speech_seconds:7.0f} s {speaker.snr_db:5.0f} dB  {speaker.name}"
    return f"{row}  [{', '.join(groups)}]" if groups else row
