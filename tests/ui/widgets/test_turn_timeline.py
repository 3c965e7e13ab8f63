from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from spkid_gui.recognition.turns import Stranger, Turn
from spkid_gui.ui.theme import theme
from spkid_gui.ui.widgets.turn_timeline import TalkTimes, TurnTimeline, talker_colour

TURNS = [Turn(100, 104, "Ada", 0.9), Turn(106, 108, Stranger(1)), Turn(108, 200, "Bo")]


def test_turns_are_painted_and_clicked_where_their_times_say(qtbot):
    timeline, clicked = TurnTimeline(), []
    qtbot.addWidget(timeline)
    timeline.resize(1000, 30)
    timeline.set_turns(TURNS)
    timeline.axis.reset((100, 110))
    timeline.turn_clicked.connect(clicked.append)
    picture, places = timeline.grab().toImage(), [350, 500, 780, 990]
    for x in places:
        QTest.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=QPoint(x, 15))
    ada, stranger, bo = (talker_colour(turn.talker) for turn in TURNS)
    assert [picture.pixelColor(x, 15) for x in places] == [ada, theme().colour("raised"), stranger, bo]
    assert clicked == [0, 1, 2]


def test_talk_times_put_the_longest_first(qtbot):
    times = TalkTimes()
    qtbot.addWidget(times)
    times.set_turns([*TURNS, Turn(200, 203, "Ada")])
    assert times.accessibleDescription() == "Bo 1:32, Ada 0:07, Unknown 1 0:02"
