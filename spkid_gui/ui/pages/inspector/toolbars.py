"""The two rows above the tracks: adding noise; and playing, cropping and zooming."""

from dataclasses import replace
from typing import Any, get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from spkid_gui.audio.files import AudioFile
from spkid_gui.formats import decibels
from spkid_gui.inspection.analysis import (
    LONGEST_SECONDS,
    NOISE_SNR_RANGE_DB,
    SHORTEST_SECONDS,
    AnalysedClip,
    Clip,
    Noise,
    read_clip,
)
from spkid_gui.inspection.tracks import CONTRASTS, Look
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.controls import Button, Choice, IconButton, Slider
from spkid_gui.ui.widgets.engine_controls import PlayButton
from spkid_gui.ui.widgets.files import pick_file
from spkid_gui.ui.widgets.layout import boxed, row
from spkid_gui.ui.widgets.panels import Card
from spkid_gui.ui.widgets.text import ElidedLabel, Label
from spkid_gui.ui.widgets.time_axis import TimeAxis, zoom_buttons
from spkid_gui.workspace.noises import NOISE_LEVELS, NoiseKind

_PICK_FILE = "file"
_KINDS: dict[Any, str] = {None: "None"} | {kind: kind.capitalize() for kind in get_args(NoiseKind)}
_HINT = "Point to read a frame, drag to select, Ctrl and wheel to zoom"


class NoiseBar(Card):
    """`edited` carries the user's new `Noise`. The slider adds none at its left end."""

    edited = Signal(object)

    def __init__(self, bridge: Bridge) -> None:
        self.kind = Choice("Noise to add", characters=4)
        self._no_noise = -NOISE_SNR_RANGE_DB[1] - 1
        self.amount = Slider("Amount of noise", self._no_noise, -NOISE_SNR_RANGE_DB[0], self._no_noise)
        self.level = Choice("How the noise level is found")
        self.level.setToolTip(
            "How each frame's SNR is found: learnt by a network, tracked through the quietest moments, "
            "taken from the leading 0.2 s, or known exactly because the noise was added here."
        )
        self._snr = Label(tone="muted", figures=True)
        self._snr.setFixedWidth(74)
        adding = Label("Add noise", "strong"), self.kind, (self.amount, 1), self._snr
        super().__init__(row(4, *adding, Label("Level", "strong"), self.level, spacing=8), margin=9)
        self._bridge = bridge
        self._noise = Noise()
        self._last_source: Any = "white"
        self._file: Clip | None = None
        self.show_noise(self._noise)
        self.kind.chosen.connect(self._choose_kind)
        self.amount.valueChanged.connect(self._slide)
        self.level.chosen.connect(lambda level: self.edited.emit(replace(self._noise, level=level)))

    def show_noise(self, noise: Noise) -> None:
        if noise.source != self._noise.source or not self.kind.count():
            self._last_source = noise.source or self._last_source
            self._file = noise.source if isinstance(noise.source, Clip) else self._file
            own = {self._file: self._file.title} if self._file else {}
            self.kind.set_options(_KINDS | own | {_PICK_FILE: "From a file…"})
            self.level.set_options(
                {key: key.capitalize() for key in NOISE_LEVELS if noise.source or key != "known"}
            )
        self._noise = noise
        self.kind.set_value(noise.source)
        self.level.set_value(noise.level)
        self.amount.blockSignals(True)
        self.amount.setValue(-round(noise.snr_db) if noise.source else self._no_noise)
        self.amount.blockSignals(False)
        self._snr.setText(decibels(noise.snr_db, "dB SNR") if noise.source else "as recorded")

    def _choose_kind(self, source: Any) -> None:
        if source != _PICK_FILE:
            self._add(source, self._noise.snr_db if self._noise.source else Noise.snr_db)
            return
        self.kind.set_value(self._noise.source)
        if path := pick_file(self, "Choose a recording of noise"):
            self._bridge.run(
                lambda workspace, progress: read_clip(AudioFile(path), progress=progress), self._choose_kind
            )

    def _slide(self, position: int) -> None:
        self._add(None if position == self._no_noise else self._last_source, -position)

    def _add(self, source: Any, snr_db: float) -> None:
        level = Noise.level if source is None and self._noise.level == "known" else self._noise.level
        self.edited.emit(Noise(source, snr_db, level))


class Transport(QWidget):
    clip_chosen = Signal(object)
    part_wanted = Signal(float)
    """With the time at which that part of a long recording starts."""
    look_changed = Signal(object)

    def __init__(self, bridge: Bridge, axis: TimeAxis) -> None:
        super().__init__()
        self._axis = axis
        self._analysis: AnalysedClip | None = None
        self._cropped: Clip | None = None
        self._whole: Clip | None = None  # what `_cropped` was cut from
        self._playing = 0.0, 0.0
        self.play = PlayButton(bridge, lambda: self._play(*(axis.selection or axis.view)))
        self.play.setToolTip("Space plays the selection, or else what is in view, with any added noise.")
        self.play.setFixedWidth(82)
        self.position = ElidedLabel(role="caption", tone="muted", figures=True)
        self._crop = Button("Judge the selection", "crop", "quiet", on_click=self._choose_selection)
        self._uncrop = Button(
            "Judge it all", "undo-2", "quiet", on_click=lambda: self.clip_chosen.emit(self._whole)
        )
        self._earlier = IconButton("chevron-left", "Earlier part", on_click=lambda: self._turn(-1))
        self._later = IconButton("chevron-right", "Later part", on_click=lambda: self._turn(1))
        self.enlarge = Button(
            "Spectrogram", "audio-lines", "quiet", tooltip="Enlarge it, and set its contrast."
        )
        self.enlarge.setCheckable(True)
        self.contrast = Slider("Contrast", *CONTRASTS, 0)
        self.contrast.setFixedWidth(90)
        contrast = boxed(row(6, Label("Contrast", "caption", "muted"), self.contrast, 6))
        contrast.hide()
        self.enlarge.toggled.connect(contrast.setVisible)
        for signal in self.enlarge.toggled, self.contrast.valueChanged:
            signal.connect(
                lambda: self.look_changed.emit(Look(self.enlarge.isChecked(), self.contrast.value()))
            )
        parts = self._crop, self._uncrop, self._earlier, self._later, contrast, self.enlarge
        self.setLayout(row(self.play, 8, (self.position, 1), *parts, zoom_buttons(axis), spacing=2))
        self.play.moved.connect(lambda seconds: axis.set_playhead(self._playing[0] + seconds))
        self.play.ended.connect(lambda: axis.set_playhead(None))
        axis.marks_changed.connect(self._refresh)

    @property
    def selected(self) -> Clip | None:
        """The selection, if it is long enough to judge."""
        selection = self._axis.selection
        if self._analysis and selection and selection[1] - selection[0] > 1.01 * SHORTEST_SECONDS:
            return self._analysis.clip.between(*selection)
        return None

    def set_analysis(self, analysis: AnalysedClip | None) -> None:
        """A change of noise is heard at once, from where the playhead is."""
        earlier, self._analysis = self._analysis, analysis
        if not (earlier and analysis and earlier.clip is analysis.clip):
            self.play.stop()
        elif earlier is not analysis and self.play.playing:
            self._play(self._axis.playhead or self._playing[0], self._playing[1])
        if analysis and analysis.clip is not self._cropped:
            self._whole = analysis.clip
        self._refresh()

    def _play(self, start: float, end: float) -> None:
        if self._analysis:
            self._playing = start, end
            self.play.play(self._analysis.playable(start, end))

    def _choose_selection(self) -> None:
        self._cropped = self.selected
        self.clip_chosen.emit(self._cropped)

    def _turn(self, direction: int) -> None:
        self.part_wanted.emit(self._axis.whole[0] + direction * LONGEST_SECONDS)

    def _refresh(self) -> None:
        if self._analysis is None:
            return
        axis, clip = self._axis, self._analysis.clip
        time = axis.cursor if axis.playhead is None else axis.playhead
        parts = [] if time is None else [axis.written(time)]
        if axis.selection:
            parts.append("selected {} to {}".format(*map(axis.written, axis.selection)))
        self.position.setText("  ·  ".join(parts) or _HINT)
        selected, cropped = self.selected is not None, clip is self._cropped
        self._crop.setVisible(selected)
        self._uncrop.setVisible(cropped and not selected)
        for button, possible in (self._earlier, clip.start > 0), (self._later, clip.continues):
            button.setVisible(not cropped and (clip.start > 0 or clip.continues))
            button.setEnabled(possible)
