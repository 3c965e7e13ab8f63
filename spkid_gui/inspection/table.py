"""An inspection's frames as CSV."""

import csv
import io

import numpy as np

from spkid_gui.dsp.units import Array
from spkid_gui.inspection.study import Inspection


def frame_columns(inspection: Inspection) -> dict[str, Array]:
    """One value a frame under each heading. No heading starts with a name, so none is read as a formula."""
    analysis, frames = inspection.analysis, inspection.analysis.frames
    columns = {
        "time": analysis.times,
        "level_db": frames.level_db,
        "snr_db": frames.snr_db,
        "weight": inspection.weighted.weights,
        "speech": frames.speech,
        "huber_weight": analysis.recipe.inlier_weights(frames),
        "outlier": analysis.outliers.astype(np.float32),
    }
    for band, snr_db in enumerate(frames.band_snr_db.T[1:], start=1):
        columns |= {f"band{band}_snr_db": snr_db, f"band{band}_weight": inspection.weighting(snr_db)}
    for suffix, outcome in (("", inspection.weighted), ("_unweighted", inspection.unweighted)):
        if outcome.sdr is not None:
            columns[f"sdr{suffix}"] = outcome.sdr
        for name, evidence, total in zip(
            inspection.speakers, outcome.evidence.T, outcome.totals.T, strict=True
        ):
            columns |= {f"evidence{suffix}:{name}": evidence, f"total{suffix}:{name}": total}
    return columns


def frames_csv(inspection: Inspection) -> str:
    columns, text = frame_columns(inspection), io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(columns)
    formats = ["%.4f", *["%.6g"] * (len(columns) - 1)]  # times need their decimals even hours in
    np.savetxt(text, np.column_stack(list(columns.values())) + 0.0, formats, ",")  # adding 0 turns -0 into 0
    return text.getvalue()
