"""The controls that add noise, and say how its level is found."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal

from spkid_gui.audio.files import AudioFile
from spkid_gui.formats import decibels
from spkid_gui.inspection.analysis import NOISE_SNR_RANGE_DB, Noise
from spkid_gui.inspection.clip import Clip, read_clip
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.controls import Choice, Slider
from spkid_gui.ui.widgets.files import pick_file
from spkid_gui.ui.widgets.layout import row
from spkid_gui.ui.widgets.panels import Card
from spkid_gui.ui.widgets.text import Label
from spkid_gui.workspace.noises import NoiseLevel

_PICK_FILE = "file"
_KINDS: dict[Any, str] = {None: "None", "white": "White", "pink": "Pink", "babble": "Babble"}
_LEVELS: dict[NoiseLevel, str] = {"tracked": "Tracked", "leading": "Leading", "known": "Known"}


class NoiseBar(Card):
    """`edited` carries the user's new `Noise`. The slider adds none at its left end."""

    edited = Signal(object)

    def __init__(self, bridge: Bridge) -> None:
        self.kind = Choice("Noise to add", characters=4)
        self._no_noise = -NOISE_SNR_RANGE_DB[1] - 1
        self.amount = Slider("Amount of noise", self._no_noise, -NOISE_SNR_RANGE_DB[0], self._no_noise)
        self.level = Choice("How the noise level is found")
        self.level.setToolTip(
            "How the noise level is found, and with it each frame's SNR: tracked through the quietest "
            "moments, taken from the leading 0.2 s, or known exactly because the noise was added here."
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
                {key: text for key, text in _LEVELS.items() if noise.source or key != "known"}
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
        level = "tracked" if source is None and self._noise.level == "known" else self._noise.level
        self.edited.emit(Noise(source, snr_db, level))
