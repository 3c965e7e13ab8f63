"""The `spkid` command.

Each sub-command is a module with `configure(parser)` and `run(arguments) -> int`, imported only when
it runs, so that none pays for another's imports. Commands that share a module add `_NAME` to both.
"""

import argparse
import atexit
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from spkid_gui import __version__
from spkid_gui.cli.output import warn
from spkid_gui.errors import explain

COMMANDS = {
    "enroll": ("enroll", "add recordings to a speaker, new or not"),
    "identify": ("identify", "say who speaks in each file"),
    "listen": ("listen", "say live who speaks into the microphone"),
    "timeline": ("timeline", "say who spoke when in a recording"),
    "inspect": ("inspect", "show which frames a decision rested on"),
    "list": ("speakers", "list the enrolled speakers"),
    "remove": ("speakers", "delete speakers and their recordings"),
    "merge": ("speakers", "join two speakers who are one person"),
    "unmerge": ("speakers", "undo a merge"),
    "export": ("speakers", "write speakers to a file"),
    "import": ("speakers", "add speakers from an exported file"),
    "model": ("model", "add or remove the pretrained network of the neural recipe"),
    "lab": ("lab", "run an experiment and write its report"),
    "train-background": ("train_background", "train background models on your own recordings"),
    "train-networks": ("train_networks", "train the bundled networks again"),
    "doctor": ("doctor", "print devices, versions and paths for a bug report"),
}
"""For each command, its module and its summary."""

BLAS_THREAD_VARIABLES = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    _tune_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot encode
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        print(end="", flush=True)  # so that a failure to write the results is caught here
        return status
    except (Exception, KeyboardInterrupt) as error:
        if not isinstance(error, BrokenPipeError):  # as in `spkid list | head`
            warn(explain(error))
        try:
            print(end="", flush=True)
        except OSError:  # keep Python's own last flush from failing too
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return INTERRUPTED if isinstance(error, KeyboardInterrupt) else 1


def _tune_process() -> None:
    # On matrices this small, threads cost more than they give. BLAS reads these when numpy is imported.
    for variable in BLAS_THREAD_VARIABLES:
        os.environ.setdefault(variable, "1")
    # glibc keeps freed memory in proportion to the largest block freed so far. Without this one, each
    # clip's arrays go back to the system and are faulted in again, which costs a millisecond a clip.
    bytes(16 << 20)


def _run(argv: list[str]) -> int:
    parser = _main_parser()
    arguments = parser.parse_args(argv)
    if arguments.command is None:
        return _open_window(arguments)

    module, summary = COMMANDS[arguments.command]
    command = import_module(f"spkid_gui.cli.{module}")
    suffix = "" if hasattr(command, "run") else f"_{arguments.command}"
    run = getattr(command, f"run{suffix}")
    description = (run if suffix else command).__doc__ or summary
    parser = argparse.ArgumentParser(f"spkid {arguments.command}", description=description)
    getattr(command, f"configure{suffix}")(parser)
    _add_library(parser)
    parser.set_defaults(usage_error=parser.error)
    argv.remove(arguments.command)
    parse = parser.parse_args if "--" in argv else parser.parse_intermixed_args  # which would drop the "--"
    return run(parse(argv)) or 0


def _open_window(arguments: argparse.Namespace) -> int:
    from spkid_gui.engine.jobs import leave_jobs_behind

    atexit.register(leave_jobs_behind)  # before Qt's own clean-up is registered, so that it runs after it
    from spkid_gui.ui import app

    return app.run(library=arguments.library, demo=arguments.demo, recipe=arguments.recipe)


def _add_library(parser: argparse.ArgumentParser) -> None:
    text = "the folder that holds the speakers (default: $SPKID_LIBRARY, or your data folder)"
    parser.add_argument("--library", type=Path, metavar="DIR", help=text)


def _main_parser() -> argparse.ArgumentParser:
    from spkid_gui.recipes.registry import RECIPES  # imports numpy, so not before BLAS is set up

    parser = argparse.ArgumentParser(
        "spkid",
        usage="spkid [--demo] [options]\n       spkid COMMAND [options]",
        description="Learns people's voices and says who is speaking. With no command, opens the window.",
        epilog="commands:\n" + "\n".join(f"  {name:18}{text}" for name, (_, text) in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"spkid {__version__}")
    parser.add_argument("--demo", action="store_true", help="open the window on the synthetic demo voices")
    _add_library(parser)
    parser.add_argument("--recipe", choices=RECIPES, help="the method (default: the one last used)")
    parser.add_argument("command", nargs="?", choices=COMMANDS, metavar="COMMAND", help=argparse.SUPPRESS)
    parser.add_argument("rest", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    return parser
