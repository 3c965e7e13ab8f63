import pytest
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QWidget

from spkid_gui.formats import clock, percent
from spkid_gui.ui.widgets.avatar import initials
from spkid_gui.ui.widgets.controls import Button
from spkid_gui.ui.widgets.notices import Notices
from spkid_gui.ui.widgets.text import tooltip_text


@pytest.fixture
def shown(qtbot):
    holder = QWidget()
    qtbot.addWidget(holder)

    def show(widget):
        widget.setParent(holder)
        widget.resize(400, 200)
        holder.show()
        return widget

    return show


def test_users_text_is_neither_markup_nor_a_shortcut(shown):
    text = "<img src=x> R&D  &amp;"
    tooltip = QTextDocument()
    tooltip.setHtml(tooltip_text(text))
    assert tooltip.toPlainText() == text
    assert shown(Button(text)).shortcut().isEmpty()


@pytest.mark.parametrize(
    ("name", "letters"), [("ann lee", "AL"), ("Ada (synthetic)", "A"), ("김민준", "김"), ("<b>", "<")]
)
def test_initials(name, letters):
    assert initials(name) == letters


def test_numbers():
    assert [clock(59.6), clock(3725), percent(0.9999)] == ["1:00", "1:02:05", "99%"]


def test_notices_do_not_pile_up_and_undo_once(shown):
    notices, undone = Notices(shown(QWidget())), []
    notices.post("Removed Ada.", undo=lambda: undone.append("Ada"))
    for number in (1, 1, 2, 3, 4):
        notices.post(f"Warning {number}", "warning")
    assert [notice.text for notice in notices.shown] == ["Removed Ada.", "Warning 3", "Warning 4"]
    notices.undo_latest()
    notices.undo_latest()
    assert undone == ["Ada"]
