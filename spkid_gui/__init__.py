"""Speaker identification that shows which frames each decision rested on."""

from importlib import import_module

__version__ = "0.1.0"

_HOMES = {"Speakers": "spkid_gui.workspace.api", "SpkidError": "spkid_gui.errors"}


def __getattr__(name: str) -> object:
    """Imports on first use, so that the command line can set up BLAS before numpy is loaded."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
