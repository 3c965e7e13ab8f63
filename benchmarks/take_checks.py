"""The checks on new takes: how often each cries wolf, how often it catches its fault, and what they cost.

python -m benchmarks.take_checks [--shared DIR]

Each figure is [cases with that warning, cases]. The stage's speakers are enrolled throughout.
"""

import json
import time

import numpy as np

from benchmarks.staging import PLACES, recordings, stage_from_arguments
from spkid_gui.dsp.degradations import coloured, looped, noise_at_snr
from spkid_gui.dsp.units import RATE
from spkid_gui.recognition.consistency import Doubt, check_takes

PARTNERS = 3


def sound_cases(stage, rng):
    """(case, speaker, added, earlier), none of which deserves a warning."""
    for name in stage.speakers:
        takes, (later, *_) = stage.clips("enroll", name), stage.clips("later", name)
        noisy = later + noise_at_snr(
            looped(stage.noises[rng.integers(len(stage.noises))], len(later), rng), later, 10
        )
        yield "new_speaker", name, takes, []
        yield "new_speaker_in_one_take", name, [np.concatenate(takes)], []
        yield "take_from_another_day", name, [later], takes
        yield "another_day_and_microphone", name, [coloured(later, rng)], takes
        yield "another_day_in_noise", name, [noisy], takes
        for clip in stage.clips("test", name)[::5]:
            yield "clip_from_another_day", name, [clip], takes
    for folder in sorted((stage.folder.parent / "crowd" / "enroll").iterdir())[stage.part][::2]:
        yield "new_speaker_from_crowd", f"crowd {folder.name}", recordings(folder), []


def faulty_cases(stage, rng):
    """(case, doubt, speaker, added, earlier)."""
    for name in stage.speakers:
        takes = stage.clips("enroll", name)
        yield "same_voice_new_name", Doubt.ALREADY_ENROLLED, "New", stage.clips("later", name), []
        for partner in rng.choice(
            [other for other in stage.speakers if other != name], PARTNERS, replace=False
        ):
            theirs = stage.clips("enroll", partner)[0]
            yield "odd_take_added_later", Doubt.OTHER_VOICE, name, [theirs], takes
            unknown = np.concatenate(stage.clips("strangers", rng.choice(stage.strangers))[:3])
            yield "strangers_take_added_later", Doubt.OTHER_VOICE, name, [unknown], takes
            yield "odd_take_of_three", Doubt.OTHER_VOICE, name, [takes[0], theirs, takes[1]], []
            halves = np.concatenate([takes[0], theirs])
            yield "two_voices_10_s_each", Doubt.TWO_VOICES, name, [halves], []
            interrupted = np.concatenate([takes[0], theirs[: 4 * RATE], takes[1]])
            yield "interrupted_for_4_s", Doubt.TWO_VOICES, name, [interrupted], []


def main():
    stage, rng = stage_from_arguments(__doc__), np.random.default_rng(0)
    recognizer, false_alarms, caught, costs = stage.recognizer(stage.speakers), {}, {}, []

    def doubts(speaker, added, earlier):
        return {one.kind for one in check_takes(recognizer, speaker, [(take, "") for take in added], earlier)}

    for case, *enrolment in sound_cases(stage, rng):
        start = time.process_time()
        false_alarms.setdefault(case, []).append(bool(doubts(*enrolment)))
        if case == "new_speaker":
            costs.append(time.process_time() - start)
    for place in PLACES[1:]:
        for size in 1, 5:
            for name in stage.speakers:
                others = rng.choice([other for other in stage.speakers if other != name], size, replace=False)
                takes = [(stage.heard(take, place, name), "") for take in stage.clips("enroll", name)]
                found = check_takes(stage.recognizer(others.tolist(), place), name, takes)
                false_alarms.setdefault(f"new_speaker_in_{place}_with_{size}", []).append(bool(found))
    for case, doubt, *enrolment in faulty_cases(stage, rng):
        caught.setdefault(case, []).append(doubt in doubts(*enrolment))
    counts = {
        title: {case: [sum(flags), len(flags)] for case, flags in cases.items()}
        for title, cases in {"false_alarms": false_alarms, "caught": caught}.items()
    }
    print(json.dumps(counts | {"ms_for_30_s": round(1000 * float(np.median(costs)))}))


if __name__ == "__main__":
    main()
