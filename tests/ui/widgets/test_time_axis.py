import pytest
from PySide6.QtWidgets import QWidget

from spkid_gui.ui.widgets.time_axis import TimeAxis


@pytest.fixture
def area(qtbot):
    qtbot.addWidget(area := QWidget())
    area.resize(700, 20)
    return area


@pytest.fixture
def axis(area):
    axis = TimeAxis(area)
    axis.reset((0, 7200), (100, 110))
    return axis


def test_the_view_stays_within_the_recording(axis):
    axis.pan(-500)
    assert axis.view == (0, 10)
    axis.zoom(1e9)
    assert axis.width == pytest.approx(0.1)
    axis.zoom(1e-9)
    assert axis.view == (0, 7200) and not axis.zoomed


@pytest.mark.parametrize(("selection", "view"), [((100, 104), (101, 106)), ((10, 14), (102.5, 107.5))])
def test_zooming_holds_the_selection_still_if_it_is_in_view(axis, selection, view):
    axis.select(selection)
    axis.zoom_in()
    assert axis.view == pytest.approx(view)


def test_the_playhead_turns_the_page_unless_the_user_has_scrolled_away(axis):
    for time in 109.9, 110.1:
        axis.set_playhead(time)
    assert axis.view == (110, 120)
    axis.show(20, 30)
    axis.set_playhead(110.3)
    assert axis.view == (20, 30)


@pytest.mark.parametrize(
    ("whole", "view", "first"),
    [
        (3, (1, 3), ["1.0 s", "1.2 s"]),
        (7200, (0, 7200), ["0:00", "30:00"]),
        (7200, (3659.5, 3663), ["1:00:59.5", "1:01:00.0"]),
    ],
)
def test_ticks_are_round_times(axis, area, whole, view, first):
    axis.reset((0, whole), view)
    assert list(axis.ticks(area).values())[:2] == first
