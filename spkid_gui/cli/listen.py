"""Say live who speaks into the microphone, until Ctrl-C. Nothing that is heard is stored."""

import json
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from spkid_gui.audio.microphone import Microphone
from spkid_gui.cli import options, results
from spkid_gui.cli.output import warn
from spkid_gui.engine import events
from spkid_gui.engine.live.capture import Capture, Sources
from spkid_gui.engine.live.listener import Listener
from spkid_gui.engine.settings import Settings

_POLL_SECONDS = 0.05
_LONGEST_SECONDS = 366 * 24 * 3600


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seconds",
        type=options.number_between(0, _LONGEST_SECONDS),
        default=float("inf"),
        metavar="N",
        help="stop after this long",
    )
    parser.add_argument("--device", metavar="NAME", help="part of a name that `spkid doctor` lists")
    options.add_json(parser)
    options.add_recognition(parser)


def run(arguments: Namespace) -> int:
    recognizer = options.ready_recognizer(arguments)
    settings, printer = Settings(caution=arguments.caution), _Printer(arguments.json)
    capture, listener = Capture(Sources(), printer.show), Listener(recognizer.recipe, printer.show)
    listener.use(recognizer, settings)
    with Microphone(arguments.device) as microphone, suppress(KeyboardInterrupt):
        capture.use(microphone)
        warn(f'Listening to "{microphone.name}". Press Ctrl-C to stop.')
        while listener.seconds < arguments.seconds:
            time.sleep(_POLL_SECONDS)
            block = capture.read()
            if block.lost:
                warn(f"Some sound was lost at {listener.seconds:.1f} s, because the computer fell behind.")
                listener.interrupt(settings)
            listener.push(block.audio, settings)
    return 0


class _Printer:
    """Scripts get every result. People get a line when the answer changes."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._shown: object = None

    def show(self, event: events.Event) -> None:
        match event:
            case events.Notice(message):
                warn(message)
            case events.Decided(time, decision) if self._as_json:
                print(json.dumps({"time": round(time, 2), **results.as_fields(decision)}), flush=True)
            case events.Decided(time, decision) if (decision.verdict, decision.speaker) != self._shown:
                self._shown = decision.verdict, decision.speaker
                print(f"{time:7.1f} s  {results.as_words(decision)}", flush=True)
