"""Controls that steer the engine and follow its state: the microphone, playback, the recipe and jobs."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QLocale, QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QStyledItemDelegate, QWidget

from spkid_gui.dsp.units import Audio
from spkid_gui.engine import events
from spkid_gui.engine.core import Core
from spkid_gui.engine.engine import Work
from spkid_gui.engine.jobs import Job
from spkid_gui.recipes.registry import RECIPES, definition, installed_recipes, titles_of
from spkid_gui.recognition.decision import CLOSED_SET_NOTE
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.controls import Button, Choice, Switch
from spkid_gui.ui.widgets.layout import column, row
from spkid_gui.ui.widgets.text import ElidedLabel, Glyph, Label, set_style_property

_STEPS = 1000
_QUIET_MILLISECONDS = 200  # a job that ends sooner never shows, so that the page does not jump


class ProgressBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__(textVisible=False, maximum=_STEPS)

    def set_fraction(self, fraction: float) -> None:
        self.setValue(round(_STEPS * min(max(fraction, 0), 1)))


class JobProgress(QWidget):
    """Hidden while idle."""

    running_changed = Signal(bool)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._job: Job | None = None
        self._activity = ElidedLabel(role="caption", tone="muted")
        self._bar = ProgressBar()
        self.cancel_button = Button("Cancel", kind="link", on_click=self.cancel)
        self.setLayout(row((column(self._activity, self._bar, spacing=4), 1), self.cancel_button, spacing=12))
        self._reveal = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._reveal.timeout.connect(self.show)
        self.hide()

    @property
    def running(self) -> bool:
        return self._job is not None

    def run(
        self,
        activity: str,
        work: Work,
        on_done: Callable[[Any], object] | None = None,
        *,
        on_failed: Callable[[str], object] | None = None,
        saves: bool = False,
    ) -> None:
        """As `Engine.run`. An earlier job is cancelled, so a stale answer never arrives; unless it saves."""

        def ended() -> None:
            if self._job is job:
                self._set_job(None)

        if self._job and self._job.saves:
            self._bridge.report_failure("Wait for the work in hand to finish, or cancel it. Then try again.")
            return
        if self._job:
            self._job.cancel()
        job = self._bridge.run(
            work, on_done, on_failed=on_failed, on_progress=self._report, on_end=ended, saves=saves
        )
        self._report(0, activity)
        self._set_job(job)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
            if not self._job.saves:  # else it goes on until it has said what it stored
                self._set_job(None)

    def _report(self, fraction: float, activity: str) -> None:
        self._bar.set_fraction(fraction)
        self._activity.setText(activity[:1].upper() + activity[1:])

    def _set_job(self, job: Job | None) -> None:
        self._job = job
        if job:
            self._reveal.start()
        else:
            self._reveal.stop()
            self.hide()
        self.running_changed.emit(self.running)


class MicrophoneSign(QFrame):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._glyph = Glyph("mic-off")
        self.label = Label(role="strong")
        self.setLayout(row(12, self._glyph, (self.label, 1)))
        self.setFixedSize(156, 32)
        bridge.on(events.Status, self, lambda status: self._set_open(status.microphone_open))

    def _set_open(self, is_open: bool) -> None:
        self._glyph.set_icon("mic" if is_open else "mic-off", "on_fill" if is_open else "muted")
        self.label.setText("Microphone on" if is_open else "Microphone off")
        self.label.set_tone("on_fill" if is_open else "muted")
        set_style_property(self, "state", "open" if is_open else "closed")


class ListenButton(Button):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__("Listen", "mic", "primary", on_click=self.toggle_listening, tooltip="Space")
        self._bridge = bridge
        self.setMinimumWidth(100)
        bridge.on(events.Status, self, self._on_status)

    def toggle_listening(self) -> None:
        self._bridge.send(Core.stop_listening if self._bridge.status.listening else Core.start_listening)

    def _on_status(self, status: events.Status) -> None:
        if status.listening:
            self.present("Stop", "square", "danger")
        else:
            self.present("Listen", "mic", "primary")


class PlayButton(Button):
    """A click stops what it is playing, or else calls `on_play`, which passes some audio to `play`."""

    moved = Signal(float)
    """Seconds into the audio."""
    ended = Signal()

    def __init__(self, bridge: Bridge, on_play: Callable[[], object], text: str = "Play") -> None:
        super().__init__(text, "play", on_click=self.toggle_playing)
        self._bridge, self._on_play, self._text = bridge, on_play, text
        self._request: int | None = None
        bridge.on(events.Played, self, self._on_played)

    @property
    def playing(self) -> bool:
        return self._request is not None

    def toggle_playing(self) -> None:
        if self.playing:
            self.stop()
        elif self.isEnabled():
            self._on_play()

    def play(self, audio: Audio | Iterable[Audio]) -> None:
        self._request = self._bridge.play(audio)
        self.present("Stop", "square")

    def stop(self) -> None:
        if self.playing:
            self._bridge.send(Core.stop_playing)

    def _on_played(self, event: events.Played) -> None:
        if event.request == self._request and event.seconds is not None:
            self.moved.emit(event.seconds)
        elif event.request == self._request:
            self._request = None
            self.present(self._text, "play")
            self.ended.emit()


class OnlyEnrolledSwitch(Switch):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__("Only enrolled people will speak")
        self.setToolTip("Always name the best candidate. A stranger then gets somebody's name.")
        bridge.on(events.Configured, self, lambda event: self.setChecked(event.settings.only_enrolled))
        self.clicked.connect(lambda: bridge.configure(only_enrolled=self.isChecked()))


class ClosedSetStrip(QFrame):
    """Shown for as long as that switch is on."""

    def __init__(self, parent: QWidget, bridge: Bridge) -> None:
        super().__init__(parent)
        off = Button(
            "Rule them out again", kind="link", on_click=lambda: bridge.configure(only_enrolled=False)
        )
        self.setLayout(
            row(20, Glyph("triangle-alert", "warning"), (ElidedLabel(CLOSED_SET_NOTE), 1), off, 12)
        )
        self.hide()
        bridge.on(events.Configured, self, lambda event: self.setVisible(event.settings.only_enrolled))


class RecipeChoice(Choice):
    """Its list has a line of description beneath each name."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__("Recipe")
        self._bridge = bridge
        self.setToolTip("The recipe: the method of recognition")
        self.setItemDelegate(_Described(self))
        self.chosen.connect(self._choose)
        self._offer()
        bridge.on(events.RecipesChanged, self, lambda _: self._offer())
        bridge.on(events.Configured, self, lambda event: self.set_value(event.settings.recipe))

    def _offer(self) -> None:
        self.set_options(titles_of(installed_recipes()))

    def _choose(self, recipe: str) -> None:
        if recipe != self._bridge.settings.recipe:  # each has its own measure of SNR, and so its own limits
            self._bridge.configure(recipe=recipe, weighting=None)


class _Described(QStyledItemDelegate):
    def displayText(self, value: object, locale: QLocale | QLocale.Language) -> str:
        lines = {one.title: one.description for one in map(definition, RECIPES)}
        return f"{value}\N{LINE SEPARATOR}{lines.get(str(value), '')}"
