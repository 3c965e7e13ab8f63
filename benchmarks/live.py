"""How soon the live tracker shows the right name, and how steady it is, with five enrolled.

python -m benchmarks.live [--shared DIR]

Turns last 6 s. Delays run from a turn's first sample to the last sample that the answer needed, so they
include the front end's look-ahead. A turn whose name never comes counts as an endless delay.
"""

import json
import time
from itertools import pairwise

import numpy as np

from benchmarks.staging import is_right, judged_labels, percent, stage_from_arguments
from spkid_gui.dsp.units import RATE
from spkid_gui.recognition.decision import Verdict
from spkid_gui.recognition.tracking import LiveTracker
from spkid_gui.recognition.turns import Stranger

CONVERSATIONS = 10
BLOCK = RATE // 50
SETTLED_SECONDS = 2.0
ONSETS = 4  # turns of each conversation that are also heard alone


def listen(recognizer, audio):
    """What was on show, as (seconds heard, talker or None); the turns; and the processor time."""
    stream, tracker, shown, start = (
        recognizer.recipe.stream(),
        LiveTracker(recognizer),
        [],
        time.process_time(),
    )
    for end in range(BLOCK, len(audio), BLOCK):
        if len(frames := stream.push(audio[end - BLOCK : end])):
            shown += [(end / RATE, talker_of(update.decision)) for update in tracker.push(frames)]
    return shown, tracker.turns, time.process_time() - start


def talker_of(decision):
    return Stranger() if decision.verdict is Verdict.UNKNOWN else decision.speaker


def delay(shown, talker, start, end):
    return next((at - start for at, who in shown if start < at <= end and who == talker), np.inf)


def figures(runs):
    """From (conversation, shown, turns) triples."""
    delays, settled, pairs, needless, lost, seconds = [], [], [], 0, 0, 0.0
    for conversation, shown, turns in runs:
        pairs += judged_labels(conversation.turns, turns)
        for turn in conversation.turns:
            answers = [who for at, who in shown if turn.start + 0.5 < at <= turn.end + 0.5 and who]
            needless += max(0, sum(one != other for one, other in pairwise(answers)) - 1)
            seconds += turn.seconds
            settled += [
                (turn.talker, who) for at, who in shown if turn.start + SETTLED_SECONDS < at <= turn.end
            ]
            if turn.speaker:
                right = [who == turn.talker for at, who in shown if turn.start < at <= turn.end]
                lost += sum(was and not stays for was, stays in pairwise(right))
                delays.append(delay(shown, turn.talker, turn.start, turn.end))
    return {
        "median_delay_after_change_s": round(float(np.median(delays)), 2),
        "named_within_1.5_s": percent(np.array(delays) <= 1.5),
        "never_named": percent(np.isinf(delays)),
        "needless_changes_a_minute": round(60 * needless / seconds, 2),
        "right_name_lost_a_minute": round(60 * lost / seconds, 2),
        "settled_right": percent(is_right(true, who) for true, who in settled),
        "settled_wrong_name": percent(isinstance(who, str) and who != true for true, who in settled),
        "settled_strangers_named": percent(
            isinstance(who, str) for true, who in settled if isinstance(true, Stranger)
        ),
        "timeline_right": percent(is_right(*pair) for pair in pairs),
    }


def onset_delays(conversation):
    """With listening started at the turn's first sample, so that there is no lead-in."""
    for turn in [turn for turn in conversation.turns if turn.speaker][:ONSETS]:
        shown, _, _ = listen(
            conversation.recognizer, conversation.audio[int(turn.start * RATE) : int(turn.end * RATE)]
        )
        yield delay(shown, turn.talker, 0, turn.seconds)


def main():
    stage, report = stage_from_arguments(__doc__), {}
    for condition, snr_db, place in ("clean", None, None), ("noise-10dB", 10, None), ("room", None, "room"):
        runs, onsets, spent, seconds = [], [], 0.0, 0.0
        for seed in range(CONVERSATIONS):
            conversation = stage.conversation(seed, snr_db, place, turns=12, clips_a_turn=2)
            shown, turns, tracking = listen(conversation.recognizer, conversation.audio)
            runs.append((conversation, shown, turns))
            onsets += onset_delays(conversation)
            spent, seconds = spent + tracking, seconds + len(conversation.audio) / RATE
        report[condition] = {
            "median_delay_from_start_s": round(float(np.median(onsets)), 2),
            **figures(runs),
            "percent_of_a_core": round(100 * spent / seconds, 2),
        }
    everybody = stage.recognizer(stage.speakers)
    on_noise = [who for noise in stage.noises for _, who in listen(everybody, noise)[0]]
    report["noise_alone"] = {
        "no_answer": percent(who is None for who in on_noise),
        "named": percent(isinstance(who, str) for who in on_noise),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
