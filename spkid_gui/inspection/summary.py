"""An inspection in words, and as a table of frames."""

import csv
import io

import numpy as np

from spkid_gui.inspection.inspector import Inspection
from spkid_gui.methods.snr_weighting import Shape
from spkid_gui.recognition.decision import Decision, Verdict

_VERDICTS = {Verdict.UNKNOWN: "Unknown", Verdict.TOO_SHORT: "Too short", Verdict.NO_SPEECH: "No speech"}


def answer(decision: Decision) -> str:
    """The name that was given, or the verdict in its place."""
    return decision.speaker or _VERDICTS[decision.verdict]


def what_weighting_did(inspection: Inspection) -> str:
    """One sentence that compares the two decisions, unless neither can be trusted."""
    before, after = inspection.unweighted.decision, inspection.weighted.decision
    truth = inspection.true_speaker
    if after.heard or not after.candidates:
        return after.reason or ""
    if inspection.weighting.shape is Shape.FLAT:
        return "Weighting is off, so every frame counts the same. Choose a curve to compare."
    if truth is not None and (before.speaker == truth) != (after.speaker == truth):
        return f"Weighting {'rescues' if after.speaker == truth else 'loses'} the right answer."
    if before.speaker != after.speaker:
        if after.speaker is None:
            return f"Weighting takes the name away. {after.reason}"
        return "Weighting changes the name." if before.speaker else "Only with weighting is a name given."
    if after.speaker is None:
        former, leader = before.candidates[0].speaker, after.candidates[0].speaker
        if former == leader:
            return f"No name either way. {after.reason}"
        change = {leader: "lifts the true speaker to", former: "drops the true speaker from"}
        return (
            f"No name either way, but weighting {change.get(truth or '', 'changes who is in')} first place."
        )
    wrong = "" if truth in (None, after.speaker) else "wrong "
    ignored = (inspection.weighted.weights < 0.5).mean()
    return f"The same {wrong}name either way. Weighting turns down {ignored:.0%} of the frames."


def sides(inspection: Inspection) -> dict[str, Decision]:
    """The two decisions that are set side by side, by their headings."""
    if other := inspection.compared:
        return {each.analysis.recipe.name: each.weighted.decision for each in (other, inspection)}
    return {"Unweighted": inspection.unweighted.decision, "Weighted": inspection.weighted.decision}


def remark(inspection: Inspection) -> str:
    """One sentence on the two `sides`."""
    if not (other := inspection.compared) or not inspection.weighted.decision.candidates:
        return what_weighting_did(inspection)
    leaders = {each.speaker for side in sides(inspection).values() for each in side.candidates[:1]}
    agreement = (
        "Both put the same speaker first." if len(leaders) == 1 else "They put different speakers first."
    )
    return f"{agreement} {other.analysis.recipe.name} uses {other.weighting}."


def describe_lead(inspection: Inspection) -> str:
    return " over ".join(inspection.speakers[:2])


def whose_decision(inspection: Inspection) -> str:
    """A sentence on how much of the decision was each encoder's, if there are several."""
    if len(inspection.leads) < 2 or not any(inspection.encoder_shares.values()):
        return ""
    shares = (
        f"{name} {abs(share):.0%}{' against' * (share < 0)}"
        for name, share in inspection.encoder_shares.items()
    )
    return f"Decided by {', '.join(shares)}."


def conditions(inspection: Inspection) -> str:
    analysis = inspection.analysis
    return f"Recipe {analysis.recipe.name}, {analysis.noise.describe()}, {inspection.weighting}"


def frames_csv(inspection: Inspection) -> str:
    """One row a frame. No heading starts with a name, so none is read as a formula."""
    analysis, frames = inspection.analysis, inspection.analysis.frames
    huber_weights = analysis.recipe.inlier_weights(frames)
    columns = {
        "time": analysis.times,
        "level_db": frames.level_db,
        "snr_db": frames.snr_db,
        "weight": inspection.weighted.weights,
        "speech": frames.speech,
        "huber_weight": huber_weights,
        "outlier": (huber_weights < 1).astype(np.float32),
    }
    for band, snr_db in enumerate(frames.band_snr_db.T[1:], start=1):
        columns |= {f"band{band}_snr_db": snr_db, f"band{band}_weight": inspection.weighting(snr_db)}
    for suffix, outcome in (("", inspection.weighted), ("_unweighted", inspection.unweighted)):
        if outcome.sdr is not None:
            columns[f"sdr{suffix}"] = outcome.sdr
        for n, name in enumerate(inspection.speakers):
            columns[f"evidence{suffix}:{name}"] = outcome.evidence[:, n]
            columns[f"total{suffix}:{name}"] = outcome.totals[:, n]
    for encoder, evidence in zip(analysis.recipe.encoders, inspection.weighted.encoder_evidence, strict=True):
        own = zip(inspection.speakers, evidence.T, strict=True) if len(analysis.recipe.encoders) > 1 else ()
        columns |= {f"evidence_{encoder}:{name}": column for name, column in own}
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(columns)
    formats = ["%.4f", *["%.6g"] * (len(columns) - 1)]  # times need their decimals even hours in
    np.savetxt(text, np.column_stack(list(columns.values())) + 0.0, formats, ",")  # adding 0 turns -0 into 0
    return text.getvalue()
