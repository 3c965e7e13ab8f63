"""Always at hand: whether the microphone is open, how loud it is, and which devices are used."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from spkid_gui.audio.devices import Device
from spkid_gui.engine import events
from spkid_gui.engine.core import Core
from spkid_gui.ui.bridge import FRAMES_A_SECOND, Bridge
from spkid_gui.ui.theme import Tone, font, theme, translucent
from spkid_gui.ui.widgets.controls import Button, Choice, IconButton
from spkid_gui.ui.widgets.engine_controls import MicrophoneSign
from spkid_gui.ui.widgets.layout import STRETCH, boxed, row
from spkid_gui.ui.widgets.text import Glyph, Label

FLOOR_DB = -60.0
_HOT_DB = -6.0
_FALL_DB = 36 / FRAMES_A_SECOND
_HOLD_FALL_DB = 10 / FRAMES_A_SECOND
_BAR_TOP, _BAR_HEIGHT, _SIDE = 6, 8, 9


class DeviceBar(QFrame):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._devices = events.DevicesFound()
        self.sign = MicrophoneSign(bridge)
        self.input = Choice("Input device", characters=18)
        self.output = Choice("Output device", characters=18)
        self.meter = LevelMeter()
        tooltip = "Lights when the input is too loud, and stays lit until it is pressed."
        self.clip_light = Button("Clip", kind="danger", tooltip=tooltip)
        self.clip_light.setObjectName("clip")
        self.clip_light.setFont(font("overline", pixels=10))
        self.clip_light.setEnabled(False)
        self.clip_light.clicked.connect(lambda: self.clip_light.setEnabled(False))
        self.test = Button("Test", tooltip="Open the microphone just to see its level.", on_click=self._test)
        self.test.setCheckable(True)
        self.problem = Label(role="caption", tone="warning", wrap=True)
        self.problem.hide()
        self.rescan = IconButton(
            "refresh-cw", "Look for devices again", on_click=lambda: bridge.send(Core.find_devices)
        )
        self._metering = boxed(row(self.test, 4, (self.meter, 100), self.clip_light, STRETCH))
        heard = row(self.sign, 20, self.input, (self._metering, 1), (self.problem, 1))
        layout = row((heard, 1), Glyph("volume-2"), self.output, self.rescan)
        layout.setContentsMargins(12, 8, 16, 8)
        self.setLayout(layout)

        self.input.chosen.connect(lambda label: bridge.configure(input_device=label))
        self.output.chosen.connect(lambda label: bridge.configure(output_device=label))
        bridge.ticked.connect(self.meter.advance)
        bridge.on(events.Level, self, self._on_level)
        bridge.on(events.Status, self, self._on_status)
        bridge.on(events.DevicesFound, self, self._on_devices)
        bridge.on(events.Configured, self, lambda _: self._list_devices())
        bridge.on(events.Failed, self, lambda _: self._end_test())

    def _test(self) -> None:
        self._bridge.send(Core.set_metering, self.test.isChecked())

    def _end_test(self) -> None:
        if self.test.isChecked():
            self.test.setChecked(False)
            self._test()

    def _on_level(self, level: events.Level) -> None:
        self.meter.add_level(level)
        if level.clipped:
            self.clip_light.setEnabled(True)

    def _on_status(self, status: events.Status) -> None:
        if status.source is None:
            self.meter.clear()
        in_use = status.listening or status.recording
        self.test.setEnabled(not in_use)
        if in_use:  # so that stopping that closes the microphone
            self._end_test()

    def _on_devices(self, devices: events.DevicesFound) -> None:
        self._devices = devices
        problem = "" if devices.inputs else devices.problem or ""
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self._metering.setVisible(not problem)
        self._list_devices()

    def _list_devices(self) -> None:
        settings = self._bridge.settings
        _offer(self.input, self._devices.inputs, settings.input_device, "microphone")
        _offer(self.output, self._devices.outputs, settings.output_device, "output")


def _offer(choice: Choice, devices: Sequence[Device], chosen: str | None, kind: str) -> None:
    options: dict[str | None, str] = {None: f"Default {kind}" if devices else f"No {kind} found"}
    options |= {device.label: device.label for device in devices}
    options.setdefault(chosen, f"Missing: {chosen}")
    choice.set_options(options)
    choice.set_value(chosen)


class LevelMeter(QWidget):
    """Solid up to the RMS level, pale up to the peak, with a mark at the highest recent peak."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Input level")
        self.setToolTip(
            "Input level, in dBFS. Speech should peak between \N{MINUS SIGN}30 and \N{MINUS SIGN}6."
        )
        self.setMinimumSize(150, 30)
        self.setMaximumWidth(280)
        self.rms_db = self.peak_db = self._held_db = FLOOR_DB

    def add_level(self, level: events.Level) -> None:
        self.rms_db = max(self.rms_db, level.rms_db)
        self.peak_db = max(self.peak_db, level.peak_db)
        self._held_db = max(self._held_db, self.peak_db)

    def clear(self) -> None:
        self.rms_db = self.peak_db = self._held_db = FLOOR_DB
        self.update()

    def advance(self) -> None:
        """Fall back by one frame's worth."""
        if self._held_db > FLOOR_DB:
            self.rms_db = max(FLOOR_DB, self.rms_db - _FALL_DB)
            self.peak_db = max(FLOOR_DB, self.peak_db - _FALL_DB)
            self._held_db = max(FLOOR_DB, self._held_db - _HOLD_FALL_DB)
            self.update(QRect(0, _BAR_TOP, self.width(), _BAR_HEIGHT))

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = theme().colour
        tone: Tone = "warning" if self.peak_db > _HOT_DB else "good"
        with QPainter(self) as painter:
            painter.fillRect(self._span(0), colour("hover"))
            painter.fillRect(self._span(self.peak_db), translucent(colour(tone), 0.45))
            painter.fillRect(self._span(self.rms_db), colour(tone))
            if self._held_db > FLOOR_DB:
                painter.fillRect(QRectF(self._x(self._held_db) - 2, _BAR_TOP, 2, _BAR_HEIGHT), colour("text"))
            if event.rect().bottom() > _BAR_TOP + _BAR_HEIGHT:
                self._paint_scale(painter)

    def _paint_scale(self, painter: QPainter) -> None:
        painter.setFont(font("caption", pixels=10))
        painter.setPen(theme().colour("muted"))
        for level_db in range(round(FLOOR_DB), 1, 12):
            area = QRectF(self._x(level_db) - 14, _BAR_TOP + _BAR_HEIGHT + 2, 28, 13)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, str(level_db).replace("-", "\N{MINUS SIGN}"))

    def _x(self, level_db: float) -> float:
        return _SIDE + (self.width() - 2 * _SIDE) * (1 - min(level_db, 0) / FLOOR_DB)

    def _span(self, level_db: float) -> QRectF:
        return QRectF(_SIDE, _BAR_TOP, self._x(level_db) - _SIDE, _BAR_HEIGHT)
