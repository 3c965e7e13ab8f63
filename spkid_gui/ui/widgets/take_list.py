"""One speaker's takes: to see, hear, inspect and delete."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QDateTime, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from spkid_gui.charts.chart import Axis, Band, Chart, Rule
from spkid_gui.dsp.units import RATE, Array, Audio
from spkid_gui.engine import events
from spkid_gui.formats import decibels, duration
from spkid_gui.storage.records import Speaker, Take
from spkid_gui.ui.page import Context
from spkid_gui.ui.theme import theme
from spkid_gui.ui.widgets.avatar import paint_avatar
from spkid_gui.ui.widgets.chart_view import ChartView
from spkid_gui.ui.widgets.controls import IconButton
from spkid_gui.ui.widgets.engine_controls import PlayButton
from spkid_gui.ui.widgets.layout import STRETCH, column, row
from spkid_gui.ui.widgets.row_list import Row, RowList
from spkid_gui.workspace import edits

_OUTLINE_POINTS = 4000


class TakeList(QWidget):
    redo_requested = Signal(object)
    """Carries the `Take` to be recorded again."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._speaker: Speaker | None = None
        self._outlined: Take | None = None
        self.takes: list[Take] = []
        self.list = RowList("Takes", self._describe)
        self.play = PlayButton(context.bridge, lambda: self._with_audio(self.play.play))
        self._waveform = _Waveform()
        tools = row(
            self.play,
            STRETCH,
            IconButton("rotate-ccw", "Record this take again", on_click=self._redo),
            IconButton("scan-search", "Open in the Inspector", on_click=self._inspect),
            IconButton("trash-2", "Delete this take", on_click=self._delete),
            spacing=2,
        )
        self.setLayout(column((self.list, 1), self._waveform, tools, spacing=8))

        self.list.current_changed.connect(self._show_current)
        self.list.activated.connect(self.play.toggle_playing)
        self.list.space_pressed.connect(self.play.toggle_playing)
        self.list.delete_pressed.connect(self._delete)
        self.play.moved.connect(self._waveform.move_cursor)
        self.play.ended.connect(lambda: self._waveform.move_cursor(None))
        context.bridge.on(events.Status, self, lambda status: self.play.setEnabled(not status.recording))

    @property
    def current(self) -> Take | None:
        return None if self.list.current is None else self.takes[self.list.current]

    def set_speaker(self, speaker: Speaker | None) -> None:
        if speaker == self._speaker:
            return
        if not (speaker and self._speaker and speaker.id == self._speaker.id):
            self._set_takes([])
        self._speaker = speaker
        if speaker:
            self._context.bridge.run(
                lambda workspace, _: workspace.library.takes(speaker.name),
                lambda takes: self._set_takes(takes) if speaker == self._speaker else None,
                on_failed=lambda _: None,  # removed meanwhile, which the page is about to hear
            )

    def hideEvent(self, event: QHideEvent) -> None:
        self.play.stop()

    def _set_takes(self, takes: list[Take]) -> None:
        """Keep the place in the list, or go to the take that was added."""
        added = [number for number, take in enumerate(takes) if take not in self.takes] if self.takes else []
        current = added[-1] if added else self.list.current or 0
        self.takes = takes
        self.list.set_rows([take.label for take in takes], current)

    def _describe(self, number: int) -> Row:
        take = self.takes[number]
        added = QDateTime.fromSecsSinceEpoch(int(take.added)).toString("d MMM yyyy")
        detail = f"{duration(take.speech_seconds)} of speech · SNR {decibels(take.snr_db)} · {added}"
        return Row(detail, partial(paint_avatar, name=None, icon="audio-lines"))

    def _show_current(self) -> None:
        take, speaker = self.current, self._speaker
        if take == self._outlined:
            return
        self._outlined = take
        self.play.stop()
        self._waveform.show_outline(np.zeros(0), 1, None)
        if take and speaker:

            def show(outline: Array) -> None:
                if take == self.current:
                    self._waveform.show_outline(outline, take.seconds, speaker.name)

            self._context.bridge.run(
                lambda workspace, _: _outline(workspace.library.audio(take.id)),
                show,
                on_failed=lambda _: None,  # a damaged take says so when it is played
            )

    def _with_audio(self, use: Callable[[Audio], object]) -> None:
        if take := self.current:
            self._context.bridge.run(lambda workspace, _: workspace.library.audio(take.id), use)

    def _redo(self) -> None:
        if self.current:
            self.redo_requested.emit(self.current)

    def _inspect(self) -> None:
        if (take := self.current) and (speaker := self._speaker):
            title = f"{speaker.name}: {take.label}"
            self._with_audio(lambda audio: self._context.inspect(audio, title, speaker.name))

    def _delete(self) -> None:
        if take := self.current:
            self._context.apply(edits.remove_take, take.id)


def _outline(audio: Audio) -> Array:
    """The peak of each of a few thousand stretches, scaled to 1."""
    starts = np.arange(0, len(audio), max(RATE // 200, len(audio) // _OUTLINE_POINTS))
    peaks = np.maximum.reduceat(np.abs(audio), starts)
    return peaks / max(float(peaks.max()), 1e-6)


class _Waveform(ChartView):
    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(56)

    def show_outline(self, outline: Array, seconds: float, name: str | None) -> None:
        band = Band(0, seconds / max(len(outline), 1), -outline, outline, ink=theme().speaker_ink(name or ""))
        x, y = Axis(span=(0, seconds), shown=False), Axis(span=(-1, 1), shown=False)
        self.show_chart(Chart("Waveform", x, y, [band]))

    def move_cursor(self, seconds: float | None) -> None:
        cursor = [] if seconds is None else [Rule(seconds, vertical=True, ink="text")]
        self.show_chart(replace(self.chart, marks=[*self.chart.marks[:1], *cursor]))
