"""Conversations as the library keeps them. `docs/formats.md` describes the fields."""

import math
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from datetime import datetime
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from spkid_gui.dsp.units import Audio
from spkid_gui.errors import SpkidError
from spkid_gui.recognition.turns import Stranger, Talker, Turn, talk_times
from spkid_gui.storage.conversations import ConversationStore, Tape
from spkid_gui.workspace.conversation.conversation import Conversation
from spkid_gui.workspace.conversation.recording import Source
from spkid_gui.workspace.conversation.transcript import Cue, Transcript


class Listed(NamedTuple):
    key: str
    saved_at: float
    source: Source | None
    """None if the file cannot be read."""
    talkers: list[Talker]


def listed(store: ConversationStore) -> Iterator[Listed]:
    """The last saved first."""
    for key in store.recent():
        try:
            source, conversation = load(store, key, with_words=False)
            yield Listed(key, store.saved_at(key) or 0, source, list(talk_times(conversation.turns)))
        except SpkidError:
            yield Listed(key, store.saved_at(key) or 0, None, [])


def start_tape(store: ConversationStore) -> Tape:
    """For Live. The conversation is listed before any sound is written, so a kill leaves none unlisted."""
    key = store.new_key()
    save(
        store, key, Source(store.sound_of(key), f"Live {datetime.now():%Y-%m-%d %H.%M.%S}", 0), Conversation()
    )
    return Tape(store.sound_of(key))


def save_sound(store: ConversationStore, audio: Audio) -> str:
    """What Live has heard, as a conversation that is labelled when it is first opened. Returns its key."""
    with closing(start_tape(store)) as tape:
        tape.write(audio)
    return tape.key


def delete(store: ConversationStore, key: str) -> None:
    """Sound that Live recorded goes too, unless a copy of the conversation needs it. No other sound does."""
    sounds = {one.key: one.source.path.stem for one in listed(store) if one.source and not one.source.sha256}
    sound = sounds.pop(key, key)
    store.delete(key, None if sound in sounds.values() else sound)


def save(store: ConversationStore, key: str, source: Source, conversation: Conversation) -> None:
    turns = [(t.start, t.end, _written(t.talker), t.confidence, t.checked) for t in conversation.turns]
    fields = {
        "recording": asdict(source) | {"path": str(source.path) if source.sha256 else source.path.name},
        "turns": turns,
        "people": conversation.people,
        "edited": conversation.edited,
        "renamed": [list(map(_written, pair)) for pair in conversation.renamed.items()],
        "named": [(turn.start, turn.end, turn.talker) for turn in conversation.named],
        "last_stranger": conversation.last_stranger,
        "transcript": conversation.transcript.cues,
    }
    store.save(key, fields)


def load(store: ConversationStore, key: str, with_words: bool = True) -> tuple[Source, Conversation]:
    try:
        fields = store.load(key)
        return _source(store, **fields["recording"]), _conversation(fields, with_words)
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise SpkidError(
            f"The conversation {store.path_of(key)} is damaged. Put it back from a backup, or delete it."
        ) from error


def _source(
    store: ConversationStore, path: str, title: str, seconds: float, size: int, sha256: str, track: int | None
) -> Source:
    where = Path(path) if sha256 else store.sound_of(Path(path).stem)
    return Source(where, str(title), _number(seconds), int(size), str(sha256), track and int(track))


def _conversation(fields: dict[str, Any], with_words: bool) -> Conversation:
    turns = tuple(
        Turn(
            _number(start),
            _number(end),
            _talker(talker),
            sure if sure is None else _number(sure),
            bool(checked),
        )
        for start, end, talker, sure, checked in fields["turns"]
    )
    edited = tuple((_number(start), _number(end)) for start, end in fields["edited"])
    for times in [time for turn in turns for time in (turn.start, turn.end)], chain(*edited):
        if any(later < time - 1e-6 for time, later in pairwise(times)):
            raise ValueError("out of order")
    cues = fields["transcript"] if with_words else []
    return Conversation(
        turns,
        Transcript(
            Cue(_number(start), _number(end), str(text), int(line)) for start, end, text, line in cues
        ),
        fields["people"] and int(fields["people"]),
        edited,
        {_talker(was): _talker(now) for was, now in fields["renamed"]},
        tuple(Turn(_number(start), _number(end), str(name)) for start, end, name in fields.get("named", ())),
        int(fields["last_stranger"]),
    )


def _number(written: float) -> float:
    if not 0 <= written < math.inf:
        raise ValueError(written)
    return float(written)


def _written(talker: Talker) -> str | int:
    return talker.number if isinstance(talker, Stranger) else talker


def _talker(written: str | int) -> Talker:
    return written if isinstance(written, str) and written else Stranger(int(written))
