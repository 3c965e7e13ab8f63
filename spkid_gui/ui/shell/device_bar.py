"""Always at hand: whether the microphone is open, how loud it is, and which devices are used."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame

from spkid_gui.audio.devices import Device
from spkid_gui.engine import commands, events
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.shell.level_meter import ClipLight, LevelMeter
from spkid_gui.ui.widgets.buttons import Button, IconButton
from spkid_gui.ui.widgets.choices import Choice
from spkid_gui.ui.widgets.layout import STRETCH, boxed, row
from spkid_gui.ui.widgets.microphone_sign import MicrophoneSign
from spkid_gui.ui.widgets.text import Glyph, Label


class DeviceBar(QFrame):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._devices = events.DevicesFound()
        self.sign = MicrophoneSign(bridge)
        self.input = Choice("Input device", characters=18)
        self.output = Choice("Output device", characters=18)
        self.meter = LevelMeter()
        self.clip_light = ClipLight()
        self.test = Button("Test", tooltip="Open the microphone just to see its level.", on_click=self._test)
        self.test.setCheckable(True)
        self.problem = Label(role="caption", tone="warning", wrap=True)
        self.problem.hide()
        self.rescan = IconButton(
            "refresh-cw", "Look for devices again", on_click=lambda: bridge.send(commands.FindDevices())
        )
        self._metering = boxed(row(self.test, 4, (self.meter, 100), self.clip_light, STRETCH))
        layout = row(
            self.sign,
            20,
            self.input,
            (self._metering, 1),
            (self.problem, 1),
            Glyph("volume-2"),
            self.output,
            self.rescan,
        )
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
        self._bridge.send(commands.StartMetering() if self.test.isChecked() else commands.StopMetering())

    def _end_test(self) -> None:
        if self.test.isChecked():
            self.test.setChecked(False)
            self._test()

    def _on_level(self, level: events.Level) -> None:
        self.meter.add_level(level)
        if level.clipped and not self.clip_light.lit:
            self.clip_light.set_lit(True)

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
