"""Speaker identification that shows which frames each decision rested on."""

from importlib import import_module

__version__ = "0.1.0"

_HOMES = {
    "FrameArrays": "api.arrays",
    "Identification": "api.speakers",
    "Report": "lab.report",
    "Speakers": "api.speakers",
    "SpkidError": "errors",
    "Stream": "api.stream",
    "overlay": "lab.overlay",
    "run_lab": "api.lab",
}


def __getattr__(name: str) -> object:
    """Imports on first use, so that the command line can set up BLAS before numpy is loaded."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
