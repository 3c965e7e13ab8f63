"""The demo: two synthetic voices to enrol, and their conversation with a third, who stays a stranger."""

import json
from pathlib import Path

from spkid_gui.paths import resource_path
from spkid_gui.progress import Progress, part_of, silent
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.recognition.turns import Stranger, Turn
from spkid_gui.workspace.workspace import Workspace


def conversation_path() -> Path:
    return resource_path("demo", "conversation.opus")


def true_turns() -> list[Turn]:
    """Who really speaks when in the conversation."""
    script = json.loads(resource_path("demo", "conversation.json").read_bytes())
    return [
        Turn(one["start"], one["end"], one["speaker"] if one["enrolled"] else Stranger()) for one in script
    ]


def enrol_demo_voices(workspace: Workspace, progress: Progress = silent) -> Recognizer:
    for folder in sorted(resource_path("demo", "enroll").iterdir()):
        workspace.add_files(folder.name, [folder], part_of(progress, 0, 0))
    return workspace.recognizer(progress)
