"""Speech detection: other sounds that are taken for speech, and speech in loud noise that is missed live.

python -m benchmarks.detection [--shared DIR]
"""

import json

import numpy as np

from benchmarks.staging import percent, stage_from_arguments
from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.degradations import noise_at_snr, pink_noise
from spkid_gui.recognition.decision import Verdict
from spkid_gui.recognition.diarisation import diarise
from spkid_gui.recognition.tracking import LiveTracker
from spkid_gui.recognition.turns import talk_times

VOCAL = "baby-cry", "person-sneeze"


def shown_as_no_speech(stage, seed):
    """For each live result in the turns of a conversation at 0 dB of pink noise."""
    conversation = stage.conversation(seed, turns=6, clips_a_turn=2)
    audio = conversation.audio
    audio = audio + noise_at_snr(pink_noise(len(audio), np.random.default_rng(seed)), audio, 0)
    updates = LiveTracker(conversation.recognizer).push(stage.recipe.stream().push(audio, last=True))
    spoken = (one for one in updates if any(turn.start < one.time <= turn.end for turn in conversation.turns))
    return [update.decision.verdict is Verdict.NO_SPEECH for update in spoken]


def main():
    stage, seconds = stage_from_arguments(__doc__), {}
    for path in sorted([*stage.corpus.glob("sounds/test/*"), *stage.corpus.glob("noise/test/*")]):
        frames = stage.recipe.analyse(audio := read_audio(path))
        turns = sum(talk_times(diarise(stage.recognizer([]), [audio])).values())
        seconds[f"{path.parts[-3]}/{path.stem}"] = np.array([frames.speech_seconds, turns, frames.seconds])
    wordless = [
        one for name, one in seconds.items() if name.startswith("sounds/") and not name.endswith(VOCAL)
    ]
    seconds["sounds, but for crying and sneezing"] = np.sum(wordless, axis=0)
    report = {
        "taken_for_speech_and_for_turns": {
            name: (100 * one[:2] / one[2]).round(1).tolist() for name, one in seconds.items()
        },
        "live_no_speech_at_0_dB": percent(
            flag for seed in range(6) for flag in shown_as_no_speech(stage, seed)
        ),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
