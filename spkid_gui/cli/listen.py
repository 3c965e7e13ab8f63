"""Say live who speaks into the microphone, until Ctrl-C. Nothing that is heard is stored."""

import json
import time
from argparse import ArgumentParser, Namespace
from contextlib import closing, suppress

from spkid_gui.cli import options, results
from spkid_gui.cli.output import warn
from spkid_gui.engine import events
from spkid_gui.engine.core import STEP_SECONDS, Core
from spkid_gui.engine.settings import Settings
from spkid_gui.recognition.tracking import Update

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
    settings = Settings(
        weighting=arguments.weighting, caution=arguments.caution, input_device=arguments.device
    )
    core = Core(settings, recognizer.recipe, _Printer(arguments.json, recognizer.recipe.name).show)
    with closing(core), suppress(KeyboardInterrupt):
        core.use(recognizer)
        core.start_listening()
        while core.listener and core.listener.seconds < arguments.seconds:
            time.sleep(STEP_SECONDS)
            core.read_input()
    return 0


class _Printer:
    """Scripts get every result. People get a line when the answer changes."""

    def __init__(self, as_json: bool, recipe: str) -> None:
        self._as_json, self._recipe = as_json, recipe
        self._shown: object = None

    def show(self, event: object) -> None:
        match event:
            case events.ListeningReset(str(source)):
                warn(f'Listening to "{source}" with the recipe {self._recipe}. Press Ctrl-C to stop.')
            case events.Notice(message):
                warn(message)
            case events.Decided(Update(time, decision)) if self._as_json:
                fields = {"time": round(time, 2), **results.as_fields(decision), "recipe": self._recipe}
                print(json.dumps(fields), flush=True)
            case events.Decided(Update(time, decision)) if (
                decision.verdict,
                decision.speaker,
            ) != self._shown:
                self._shown = decision.verdict, decision.speaker
                print(f"{time:7.1f} s  {results.as_words(decision)}", flush=True)
