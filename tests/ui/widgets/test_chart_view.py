import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from spkid_gui.charts.chart import Axis, Band, Bars, Cells, Chart, Limits, Line, heat_map
from spkid_gui.ui.theme import theme
from spkid_gui.ui.widgets.chart_view import ChartView, Legend
from spkid_gui.ui.widgets.layout import boxed, column
from tests.ui.driving import pixel


@pytest.fixture
def view(qtbot):
    qtbot.addWidget(holder := boxed(column(view := ChartView())))
    holder.resize(400, 200)
    with qtbot.waitExposed(holder):
        holder.show()
    yield view


def chart(*marks):
    return Chart("Test", Axis(span=(0, 10)), Axis(span=(0, 10)), marks)


def colour_at(view, x, y):
    return view.grab().toImage().pixelColor(pixel(view, x, y))


def test_it_shows_the_latest_marks_in_the_latest_theme(view):
    view.show_chart(chart(Bars([2], [8], 2, ink=0), Bars([7], [8], 2, ink=1)))
    assert [colour_at(view, x, 4) for x in (2, 7)] == [theme().colour(0), theme().colour(1)]
    view.show_chart(chart(Band(0, 1, np.zeros(4), np.full(4, 8), ink=2)))
    for appearance in "light", "dark":
        theme().set_appearance(appearance)
        assert [colour_at(view, x, 4) for x in (2, 7)] == [theme().colour(2), theme().colour("surface")]


def test_limits_move_by_keyboard_and_never_cross_or_leave_their_bounds(view):
    view.show_chart(chart(Limits(4, 5, (0, 7))))
    moves = []
    view.limits_changed.connect(lambda *limits: moves.append(limits))
    view.limits_changed.connect(lambda *limits: view.show_chart(chart(Limits(*limits, (0, 7)))))
    for modifier in 2 * [Qt.KeyboardModifier.NoModifier] + 2 * [Qt.KeyboardModifier.ShiftModifier]:
        QTest.keyClick(view, Qt.Key.Key_Up, modifier | Qt.KeyboardModifier.KeypadModifier)
    assert moves == [(5, 5), (6, 6), (6, 7), (6, 7)]


def test_small_numbers_on_a_labelled_axis_are_not_scaled_after_a_change_of_theme(view):
    view.show_chart(Chart("Test", Axis(), Axis("SDR", (0, 0.5)), []))
    theme().set_appearance("dark")
    axis = view.getAxis("left")
    assert axis.tickStrings([0.2], axis.autoSIPrefixScale, 0.1) == ["0.2"]


def plain(rich_text):
    document = QTextDocument()
    document.setHtml(rich_text)
    return document.toPlainText()


def test_names_stay_text_in_tips_and_legends(qtbot, view):
    names = ["<b>A</b>", "{B}"]
    view.show_chart(
        heat_map("Map", "", "", Cells(np.array([[1.0, 2], [3, 4]]), names, names, "{row}, {column}: {value}"))
    )
    at = pixel(view, 2, 1)
    QApplication.sendEvent(view.viewport(), QHelpEvent(QEvent.Type.ToolTip, at, view.mapToGlobal(at)))
    assert plain(QToolTip.text()) == "<b>A</b>, {B}: 2"
    QToolTip.hideText()
    qtbot.addWidget(legend := Legend([Line([], [], label=names[0])]))
    assert names[0] in plain(legend.text())


def test_an_axis_is_drawn_afresh_when_the_view_grows(qtbot, view):
    view.show_chart(Chart("Test", Axis(shown=False), Axis(span=(0, 10), ticks={2: "a", 9: "b"}), []))
    for height in 60, 400, 150:
        view.window().resize(400, height)
        qtbot.wait(20)
        shown = view.grab().toImage()
        view.getAxis("left").update()
        assert view.grab().toImage() == shown
