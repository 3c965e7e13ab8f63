"""An open conversation: its sound, its history of edits, and what of it is saved."""

import threading
from dataclasses import replace
from pathlib import Path
from typing import Self

from spkid_gui.corpus.recordings import open_multitrack
from spkid_gui.errors import SpkidError
from spkid_gui.formats import clock
from spkid_gui.progress import Progress, part_of, silent
from spkid_gui.storage.conversations import ConversationStore
from spkid_gui.workspace.conversation import saved
from spkid_gui.workspace.conversation.conversation import Conversation
from spkid_gui.workspace.conversation.labelling import Criteria, labelled
from spkid_gui.workspace.conversation.recording import Recording, Source

_READING_SHARE = 0.2  # of the time that the first labelling takes
_SAME_LENGTH_SECONDS = 1.0


class Document:
    """Edited from one thread. `save`, `delete` and what takes a `progress` may run on another."""

    def __init__(
        self, store: ConversationStore, key: str, source: Source, conversation: Conversation
    ) -> None:
        self.store, self.key, self.source, self.conversation = store, key, source, conversation
        self.recording: Recording | None = None
        """Until `hear` has found and read it, the turns can still be edited and exported."""
        self.undoable: list[Conversation] = []
        self.redoable: list[Conversation] = []
        self._saved, self._saved_at = (source, conversation), store.saved_at(key)
        self._writing, self._deleted = threading.Lock(), False

    @classmethod
    def reopen(cls, store: ConversationStore, key: str) -> Self:
        return cls(store, key, *saved.load(store, key))

    @classmethod
    def of_recording(
        cls, store: ConversationStore, path: Path, track: int | None = None, progress: Progress = silent
    ) -> Self:
        """The conversation saved for this recording, wherever it was then; or else one without turns."""
        source = Source.of(path, track, progress)
        for key, _, known, _ in saved.listed(store):
            if known and (known.sha256, known.track) == (source.sha256, track):
                document = cls.reopen(store, key)
                document.source = replace(source, seconds=known.seconds)
                return document
        return cls(store, store.new_key(), source, Conversation())

    @property
    def is_new(self) -> bool:
        return not (self.conversation.turns or self.conversation.edited)

    @property
    def unsaved(self) -> bool:
        source, conversation = self._saved
        return not self._deleted and (source != self.source or conversation is not self.conversation)

    def hear(self, progress: Progress = silent, path: Path | None = None) -> Recording:
        """Read the sound. At a `path` that the user gives, a converted copy of the same length will do."""
        source = self.source
        if path:
            source = Source.of(path, source.track, progress)
        elif found := source.find(progress):
            source = replace(source, path=found)
        else:
            raise SpkidError(f"The recording is no longer at {source.path}, or it has changed.")
        recording = Recording(open_multitrack(source.path, source.track), progress)
        if path and abs(recording.seconds - self.source.seconds) > _SAME_LENGTH_SECONDS:
            raise SpkidError(
                f"{source.title} lasts {clock(recording.seconds)}, and the recording of this conversation "
                f"{clock(self.source.seconds)}. Choose the same recording."
            )
        self.source, self.recording = replace(source, seconds=recording.seconds), recording
        return recording

    def label(self, criteria: Criteria, progress: Progress = silent) -> None:
        """Find the turns of a new conversation. There is nothing to undo after this."""
        recording = self.recording or self.hear(part_of(progress, 0, _READING_SHARE))
        found = recording.find_turns(criteria, None, part_of(progress, _READING_SHARE, 1))
        if not found:
            raise SpkidError(
                f"No voice was heard in {self.source.title}. Open a recording of people speaking."
            )
        self.conversation = labelled(self.conversation, found)

    def change(self, conversation: Conversation) -> None:
        if conversation != self.conversation:
            self.undoable.append(self.conversation)
            self.conversation, self.redoable = conversation, []

    def undo(self) -> None:
        self.redoable.append(self.conversation)
        self.conversation = self.undoable.pop()

    def redo(self) -> None:
        self.undoable.append(self.conversation)
        self.conversation = self.redoable.pop()

    def save(self) -> None:
        """If another window has saved this conversation meanwhile, both are kept, and this as a copy."""
        with self._writing:
            if self.unsaved:
                if self.store.saved_at(self.key) not in (None, self._saved_at):
                    self.key = self.store.new_key()
                    self.source = replace(self.source, title=f"{self.source.title} (copy)")
                state = self.source, self.conversation
                saved.save(self.store, self.key, *state)
                self._saved, self._saved_at = state, self.store.saved_at(self.key)

    def delete(self) -> None:
        with self._writing:
            saved.delete(self.store, self.key)
            self._deleted = True
