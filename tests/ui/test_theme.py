import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from spkid_gui.charts.palette import DARK, LIGHT
from spkid_gui.ui.theme import font, ink_on, theme
from spkid_gui.ui.widgets.text import Label


def contrast(*colours):
    """As WCAG 2 defines it."""

    def luminance(colour):
        linear = [
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()
        ]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("scheme", [LIGHT, DARK], ids=["light", "dark"])
def test_text_can_be_read_wherever_it_is_put(scheme):
    tones = scheme.tones
    for ground in ("chrome", "window", "surface", "raised", "accent_soft"):
        for text in ("text", "muted", "accent", "good", "warning", "danger"):
            assert contrast(tones[text], tones[ground]) >= 4.5, (text, ground)
    for fill in ("accent_fill", "danger_fill"):
        assert contrast(tones["on_fill"], tones[fill]) >= 4.5, fill
    for colour in scheme.series:
        assert contrast(ink_on(QColor(colour)), colour) >= 4, colour


def test_the_system_is_followed_unless_a_theme_is_chosen(qapp, monkeypatch):
    hints = qapp.styleHints()
    theme().set_appearance("system")
    for scheme, dark in ((Qt.ColorScheme.Dark, True), (Qt.ColorScheme.Light, False)):
        monkeypatch.setattr(type(hints), "colorScheme", lambda _, scheme=scheme: scheme)
        hints.colorSchemeChanged.emit(scheme)
        assert (theme().scheme is DARK) == dark
    theme().set_appearance("dark")
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Light)
    assert theme().scheme is DARK


def test_a_change_of_theme_or_tone_leaves_fonts_alone(qtbot):
    label = Label("Ada")
    qtbot.addWidget(label)
    label.show()
    label.setFont(font(pixels=90))
    theme().set_appearance("dark")
    label.set_tone("muted")
    assert label.font().pixelSize() == 90


def test_speakers_differ_in_colour_and_keep_it_as_others_come_and_go():
    names = list("bcdefg")
    theme().assign_speakers(names)
    before = [theme().speaker_ink(name) for name in names[1:]]
    names = ["a", *names[1:], "h"]
    theme().assign_speakers(names)
    assert [theme().speaker_ink(name) for name in names[1:-1]] == before
    assert len({theme().speaker_colour(name).name() for name in names}) == len(names)
