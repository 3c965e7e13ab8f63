"""A decision as a line for people, or as an object for scripts."""

from typing import Any

from spkid_gui.formats import percent
from spkid_gui.recognition.decision import Decision, Verdict

NOBODY_ENROLLED = "Nobody is enrolled in this library or group yet. Start with `spkid enroll NAME FILE...`."


def as_fields(decision: Decision) -> dict[str, Any]:
    return {
        "verdict": decision.verdict.value,
        "speaker": decision.speaker,
        "confidence": round(decision.confidence, 4),
        "snr_db": round(decision.snr_db, 1),
        "speech_seconds": round(decision.speech_seconds, 2),
        "candidates": [{"speaker": one.speaker, "score": round(one.score, 4)} for one in decision.candidates],
        **({"heard": decision.heard} if decision.heard else {}),
        **({"message": decision.reason} if decision.reason else {}),
    }


def error_fields(message: str) -> dict[str, Any]:
    nothing = dict.fromkeys(["speaker", "confidence", "snr_db", "speech_seconds"])
    return {"verdict": "error", **nothing, "candidates": [], "message": message}


def as_words(decision: Decision) -> str:
    if decision.verdict is Verdict.KNOWN:
        words = f"{decision.speaker} ({percent(decision.confidence)} sure, SNR {decision.snr_db:.0f} dB)"
        return f"{words}. {decision.reason}" if decision.heard else words
    words = f"{decision.verdict.value.replace('-', ' ')}. {decision.reason}"
    if decision.verdict is Verdict.UNKNOWN and decision.candidates and not decision.heard:
        words += f" Nearest: {decision.candidates[0].speaker} ({decision.confidence:.0%})."
    return words
