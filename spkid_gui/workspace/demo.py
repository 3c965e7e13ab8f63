"""The demo: two synthetic voices to enrol, and their conversation with a third, who stays a stranger."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spkid_gui.paths import resource_path
from spkid_gui.progress import Progress, part_of, silent
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.storage.library import Library
from spkid_gui.workspace.workspace import Workspace


def conversation_path() -> Path:
    return resource_path("demo", "conversation.opus")


@contextmanager
def throwaway_library() -> Iterator[Library]:
    with tempfile.TemporaryDirectory(prefix="spkid-demo-", ignore_cleanup_errors=True) as folder:
        yield Library(folder)


def enrol_demo_voices(workspace: Workspace, progress: Progress = silent) -> Recognizer:
    for folder in sorted(resource_path("demo", "enroll").iterdir()):
        workspace.add_files(folder.name, [folder], part_of(progress, 0, 0))
    return workspace.recognizer(progress)
