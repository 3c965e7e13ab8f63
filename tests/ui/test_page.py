import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


@pytest.mark.parametrize(("keys", "key"), [("Left", Qt.Key.Key_Left), ("+", Qt.Key.Key_Plus)])
def test_a_key_counts_from_the_keypad_too_where_macos_puts_the_arrows(window, keys, key):
    page, pressed = window.show_page("settings"), []
    page.bind(keys, lambda: pressed.append(keys))
    QTest.keyClick(page, key, Qt.KeyboardModifier.KeypadModifier)
    assert pressed == [keys]
