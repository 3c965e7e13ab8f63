"""What the Inspector shows of a clip, as arrays."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from spkid_gui.audio.files import AnyPath
from spkid_gui.charts.export import save_picture
from spkid_gui.dsp.units import Array, Audio
from spkid_gui.inspection.inspector import Inspection, Inspector, Trial
from spkid_gui.inspection.tracks import tracks_figure
from spkid_gui.methods.snr_weighting import UNWEIGHTED
from spkid_gui.paths import expanded
from spkid_gui.recognition.decision import Decision


@dataclass(frozen=True, eq=False, repr=False)
class FrameArrays:
    """T frames, in B bands of which the first is the whole range, against S speakers."""

    decision: Decision
    unweighted_decision: Decision
    speakers: tuple[str, ...]
    """The S columns: everybody enrolled."""
    audio: Audio
    """What was heard, with any added noise: mono, at 16 kHz."""
    times: Array
    """(T,) the middle of each frame, in seconds into the recording."""
    level_db: Array
    speech: Array
    """(T,) from 0 to 1."""
    band_snr_db: Array
    """(T, B)"""
    band_weights: Array
    """(T, B)"""
    evidence: Array
    """(T, S) for a speaker where positive."""
    encoder_evidence: dict[str, Array]
    """Each encoder's part of it."""
    unweighted_evidence: Array
    totals: Array
    """(T, S) the running totals. The last row is the scores."""
    sdr: Array | None
    """(T,) given the true speaker and a rival."""
    unweighted_sdr: Array | None
    _inspection: Inspection

    @classmethod
    def of(cls, trial: Trial) -> "FrameArrays":
        inspection, recognizer = Inspector().inspect(trial), trial.recognizer
        analysis, frames = inspection.analysis, inspection.analysis.frames
        weighted = replace(
            inspection.weighted, encoder_evidence=recognizer.encoder_evidence(frames, trial.weighting)
        )
        return cls(
            decision=weighted.decision,
            unweighted_decision=inspection.unweighted.decision,
            speakers=recognizer.speakers,
            audio=analysis.heard,
            times=analysis.times,
            level_db=frames.level_db,
            speech=frames.speech,
            band_snr_db=frames.band_snr_db,
            band_weights=trial.weighting(frames.band_snr_db),
            evidence=weighted.evidence,
            encoder_evidence=dict(zip(recognizer.recipe.encoders, weighted.encoder_evidence, strict=True)),
            unweighted_evidence=recognizer.evidence(frames, UNWEIGHTED),
            totals=weighted.totals,
            sdr=weighted.sdr,
            unweighted_sdr=inspection.unweighted.sdr,
            _inspection=inspection,
        )

    @property
    def snr_db(self) -> Array:
        """(T,) over the whole range."""
        return self.band_snr_db[:, 0]

    @property
    def weights(self) -> Array:
        """(T,) over the whole range."""
        return self.band_weights[:, 0]

    def save_figure(self, path: AnyPath, panels: Collection[str] = ()) -> None:
        """The Inspector's plots, or those named, as PDF, SVG or PNG."""
        inks = self._inspection.inks(self.speakers.index)
        save_picture(tracks_figure(self._inspection, inks, names=panels), expanded(path))
