"""Train the SNR network and the speaker network. This takes hours, and needs the `train` extra.

A run that was stopped goes on from its last checkpoint when it is started again.
"""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from spkid_gui.cli import options
from spkid_gui.cli.output import ProgressBar, warn
from spkid_gui.corpus.speakers import sounds_in, training_set
from spkid_gui.dsp.augmentation import Surroundings
from spkid_gui.errors import SpkidError
from spkid_gui.storage.files import make_folder

STEPS = {"snr": 12_000, "speaker": 15_000}
_SURROUNDINGS = {
    "noise": "steady noises",
    "sounds": "sounds that come and go, such as music and barks",
    "rooms": "impulse responses of rooms",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folders", type=Path, nargs="+", metavar="FOLDER", help="with a sub-folder for each speaker"
    )
    for name, holds in _SURROUNDINGS.items():
        parser.add_argument(f"--{name}", type=Path, required=True, metavar="DIR", help=holds)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    parser.add_argument("--only", choices=STEPS, help="only this network (default: both)")
    parser.add_argument(
        "--steps", type=options.at_least(1), metavar="N", help="for a shorter or a longer run"
    )
    options.add_seed(parser)


def run(arguments: Namespace) -> int:
    if not find_spec("torch"):
        raise SpkidError(
            'Training networks needs PyTorch. In the project\'s folder, run: pip install ".[train]"'
        )
    from spkid_gui.training.networks import train_network

    make_folder(arguments.out)
    with ProgressBar() as progress:
        surroundings = Surroundings(*(sounds_in(getattr(arguments, name), warn) for name in _SURROUNDINGS))
        corpus = training_set(arguments.folders, progress)
        for warning in corpus.warnings:
            warn(warning)
        voices = corpus.voices()
        del corpus  # the same samples again, which may be gigabytes
        for name in [arguments.only] if arguments.only else STEPS:
            steps = arguments.steps or STEPS[name]
            path = train_network(name, voices, surroundings, steps, arguments.seed, arguments.out, progress)
            progress.clear()
            print(f"Wrote {path}.")
    return 0
