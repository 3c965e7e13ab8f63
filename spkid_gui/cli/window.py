"""`spkid` with no command."""

import atexit
import os
from argparse import Namespace

from spkid_gui.engine.jobs import any_running


def run(arguments: Namespace) -> int:
    atexit.register(_leave_jobs_behind)  # before Qt's own clean-up is registered, so that it runs after it
    from spkid_gui.ui import app

    return app.run(library=arguments.library, demo=arguments.demo, recipe=arguments.recipe)


def _leave_jobs_behind() -> None:
    """An orderly exit frees BLAS's buffers, which would crash a job that did not stop in time."""
    if any_running():
        os._exit(0)
