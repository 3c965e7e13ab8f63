"""The presenter's tally: how much of the time the right name shows, with and without weighting.

python -m benchmarks.presenter [--shared DIR] [--half tuning] [--rosters N] [--only-enrolled]
    [RECIPE:NOISE:SNR ...]

Each roster is five enrolled speakers, who take ten turns of 6 s. The sound goes through the window's own
listener, with its added noise, and every quarter second of a turn counts, the wait for a name included.
"""

import argparse
import json
from functools import cache, partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.staging import Conversation, Stage, labels_at
from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.units import RATE
from spkid_gui.engine import events
from spkid_gui.engine.listener import Listener
from spkid_gui.engine.settings import AddedNoise, Settings
from spkid_gui.engine.tally import Tally
from spkid_gui.storage.library import Library
from spkid_gui.workspace import demo
from spkid_gui.workspace.workspace import Workspace

CONDITIONS = "robust:bursts:-7", "robust:none", "robust:pink:0", "robust:babble:0", "snr-gmm:bursts:-7"
BLOCK = RATE // 10


def count(tally, turns, event):
    if isinstance(event, events.Decided) and (talker := labels_at(turns, [event.update.time])[0]):
        tally.add(event, talker)


def tally_of(conversations, noise, closed_set):
    tally, settings = Tally(), Settings(noise=noise, compare=True)
    for conversation in conversations:
        listener = Listener(conversation.recognizer.recipe, partial(count, tally, conversation.turns))
        listener.use(conversation.recognizer.with_closed_set(closed_set), settings)
        for start in range(0, len(conversation.audio), BLOCK):
            listener.push(conversation.audio[start : start + BLOCK], settings)
    return dict(zip(("weighted", "unweighted"), tally.percentages, strict=True))


def built_in_demo(recipe):
    recognizer = demo.enrol_demo_voices(Workspace(Library(in_memory=True), recipe))
    return Conversation(read_audio(demo.conversation_path()), demo.true_turns(), recognizer)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conditions", nargs="*", default=CONDITIONS)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--half", choices=["held-out", "tuning"], default="held-out")
    parser.add_argument("--rosters", type=int, default=6)
    parser.add_argument("--only-enrolled", action="store_true")
    given = parser.parse_args()
    threadpool_limits(1)
    stage, report = cache(partial(Stage, given.shared / "corpus", given.half)), {}
    for condition in given.conditions:
        recipe, kind, *snr_db = condition.split(":")
        noise = AddedNoise(kind, float(snr_db[0])) if snr_db else None
        roster = partial(stage(recipe).conversation, strangers=0, turns=10, clips_a_turn=2)
        report[condition] = {
            "sessions": tally_of(map(roster, range(given.rosters)), noise, given.only_enrolled),
            "demo": tally_of([built_in_demo(recipe)], noise, given.only_enrolled),
        }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
