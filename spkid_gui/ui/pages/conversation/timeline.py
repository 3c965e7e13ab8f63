"""The timeline of a conversation: its waveform, and a lane of turns for each talker."""

from collections.abc import Collection

import numpy as np
from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from spkid_gui.charts.chart import Axis, Band, Chart
from spkid_gui.formats import clock
from spkid_gui.recognition.turns import Talker, talk_times
from spkid_gui.ui.pages.conversation.lanes import Lanes
from spkid_gui.ui.pages.conversation.people import People
from spkid_gui.ui.theme import font, theme
from spkid_gui.ui.widgets.chart_view import ChartView
from spkid_gui.ui.widgets.layout import STRETCH, add, boxed, column, row
from spkid_gui.ui.widgets.text import Label
from spkid_gui.ui.widgets.time_axis import TimeView, zoom_buttons
from spkid_gui.ui.widgets.turn_timeline import talker_name
from spkid_gui.workspace.conversation.conversation import Conversation
from spkid_gui.workspace.conversation.recording import PEAKS_A_SECOND, Recording

MOST_LANES = 8

_LANE_HEIGHTS = 14, 38  # the least and the most
_NAMES_WIDTH = 244
_OPENING_SECONDS = 180.0
_NARROWEST_SECONDS = 2.0


class Timeline(TimeView):
    time_clicked = Signal(float)
    """On the ruler or the waveform."""

    def __init__(self, people: People) -> None:
        super().__init__(_NAMES_WIDTH, _NARROWEST_SECONDS)
        self._people = people
        self._sound: tuple[Axis, list[Band]] = Axis(), []
        self.waveform, self.lanes, self.names = ChartView(), Lanes(self.axis), _LaneNames(people)
        self.waveform.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.waveform.setMinimumHeight(36)
        self.overview.setFixedHeight(16)
        zooms = row(zoom_buttons(self.axis), STRETCH)
        corner = boxed(column(Label("Who spoke when", "overline", "muted"), STRETCH, zooms, 4, spacing=0))
        for share, header, content in (1, corner, self.waveform), (3, self.names, self.lanes):
            header.setFixedWidth(_NAMES_WIDTH)
            add(self.body, (row(header, (content, 1), spacing=0), share))
        self.axis.view_changed.connect(self._draw_waveform)

    def reset(self, seconds: float) -> None:
        self.axis.reset((0, max(seconds, _NARROWEST_SECONDS)), (0, _OPENING_SECONDS))

    def set_recording(self, recording: Recording | None) -> None:
        self._sound = Axis(span=(-1, 1), shown=False), []
        if recording:
            peaks = recording.peaks
            full = float(np.quantile(peaks[:: 1 + len(peaks) // 10_000], 0.995)) or 1  # unmoved by one bang
            band = Band(0, 1 / PEAKS_A_SECOND, -peaks, peaks, ink="waveform")
            self._sound = Axis(span=(-full, full), shown=False), [band]
        self._draw_waveform()

    def show_conversation(self, conversation: Conversation) -> None:
        times, talkers, inks = talk_times(conversation.turns), self._people.talkers, self._people.inks
        if len(talkers) > MOST_LANES:
            busiest = sorted(talkers, key=times.__getitem__)[1 - MOST_LANES :]
            talkers = [talker for talker in talkers if talker in busiest]
        lanes: dict[Talker | None, float] = {talker: times[talker] for talker in talkers}
        if rest := sum(seconds for talker, seconds in times.items() if talker not in talkers):
            lanes[None] = rest
        self.names.set_lanes(lanes)
        self.lanes.set_lanes(dict.fromkeys(times, len(talkers)) | {who: n for n, who in enumerate(talkers)})
        self.lanes.owners, self.lanes.inks = list(lanes), inks
        for widget in self.lanes, self.names:
            widget.setMinimumHeight(_LANE_HEIGHTS[0] * len(lanes))
            widget.setMaximumHeight(_LANE_HEIGHTS[1] * max(len(lanes), 1))
        self.lanes.show_conversation(conversation)
        self.overview.set_blocks([(turn.start, turn.end, inks[turn.talker]) for turn in conversation.turns])

    def mark(self, indices: Collection[int], current: int | None) -> None:
        """Outline the selected turns, and bring the current one into view if none of it is there."""
        turn = None if current is None else self.lanes.turns[current]
        self.lanes.marked = set(indices)
        self.lanes.update()
        self.axis.select((turn.start, turn.end) if turn else None)
        if turn and (turn.end <= self.axis.view[0] or turn.start >= self.axis.view[1]):
            self.axis.centre_on(turn.start)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        above_lanes = event.position().y() < self.lanes.y() and event.position().x() >= _NAMES_WIDTH
        if event.button() == Qt.MouseButton.LeftButton and above_lanes:
            self.time_clicked.emit(self.time_under(event))

    def _draw_waveform(self) -> None:
        self.waveform.show_chart(Chart("Waveform", Axis(span=self.axis.view, shown=False), *self._sound))


class _LaneNames(QWidget):
    """Beside each lane, whose it is and how long they spoke."""

    clicked = Signal(object, QPoint)
    """With the talker, and the place on the screen."""

    def __init__(self, people: People) -> None:
        super().__init__()
        self._people = people
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Click to name or merge this person")
        self.lanes: dict[Talker | None, float] = {}  # None holds all who have no lane of their own
        self.setAccessibleName("Talk time")

    def set_lanes(self, lanes: dict[Talker | None, float]) -> None:
        self.lanes = lanes
        self.setAccessibleDescription(", ".join(f"{talker_name(who)} {clock(lanes[who])}" for who in lanes))
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        for talker in list(self.lanes)[int(event.position().y() * len(self.lanes) // self.height()) :][:1]:
            if talker and self.rect().contains(event.position().toPoint()):
                self.clicked.emit(talker, event.globalPosition().toPoint())

    def paintEvent(self, event: QPaintEvent) -> None:
        height = self.height() / max(len(self.lanes), 1)
        with QPainter(self) as painter:
            for number, talker in enumerate(self.lanes):
                self._paint_lane(painter, QRectF(0, number * height, self.width() - 12, height), talker)

    def _paint_lane(self, painter: QPainter, area: QRectF, talker: Talker | None) -> None:
        side, time = min(26, area.height() - 4), clock(self.lanes[talker])
        self._people.paint(painter, QRectF(0, area.center().y() - side / 2, side, side), talker)
        right = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
        painter.setFont(font("caption", figures=True))
        painter.setPen(theme().colour("muted"))
        painter.drawText(area, right, f"{self.lanes[talker] / sum(self.lanes.values()):.0%}")
        painter.drawText(area.adjusted(0, 0, -38, 0), right, time)
        room = area.adjusted(side + 8, 0, -44 - painter.fontMetrics().horizontalAdvance(time), 0)
        painter.setFont(font("strong"))
        painter.setPen(theme().colour("text"))
        name = painter.fontMetrics().elidedText(
            talker_name(talker), Qt.TextElideMode.ElideRight, int(room.width())
        )
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, name)
