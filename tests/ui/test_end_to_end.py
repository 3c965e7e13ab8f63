"""A newcomer's first minutes, by mouse and keyboard, through the real PortAudio."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from tests.ui.driving import PATIENCE, click, settle, wait_for_words, words


@pytest.fixture
def people(request, demo):
    """{name: (recordings to enrol with, other recordings)}: real speech if the corpus is there."""
    try:
        sessions = request.getfixturevalue("corpus") / "sessions"
    except pytest.skip.Exception:
        return {name: (demo.takes(name), demo.clips(name)) for name in demo.names}
    return {
        f"Reader {folder.name}": (
            sorted(folder.iterdir()),
            sorted((sessions / "test" / folder.name).iterdir()),
        )
        for folder in sorted((sessions / "enroll").iterdir())[:2]
    }


def enrol_by_reading(qtbot, window, microphone, name, recordings, screenshot):
    """One press, and then the try-out."""
    page = window.stack.currentWidget()
    QTest.keyClicks(window.focusWidget(), name)
    microphone.play(*recordings, *recordings, *recordings)
    click(page, "Record")
    qtbot.waitUntil(lambda: page.reading.passage.sentences_read > 0, timeout=PATIENCE)
    screenshot(window, "enrol-reading")
    qtbot.waitUntil(lambda: "Now say something" in words(page), timeout=2 * PATIENCE)
    wait_for_words(qtbot, page, "That is you.")
    assert f"{name} is enrolled." in words(page) and len(page.takes.takes) == 1
    screenshot(window, "enrol-try-out")
    microphone.stop()


def drawn(scope):
    """The pixels of the three plots, and the data behind them."""
    plots = scope.waveform_plot, scope.snr_plot, scope.weight_plot
    curves = plots[0].chart.marks[0].high, plots[1].chart.marks[0].y, plots[2].chart.marks[0].high
    return [(plot.grab().toImage(), curve) for plot, curve in zip(plots, curves, strict=True)]


def test_two_people_are_enrolled_by_microphone_and_then_named(
    qtbot, virtual_microphone, window, people, screenshot
):
    click(window, "Live")
    wait_for_words(qtbot, window, "Microphone off")
    click(window, "Enrol a speaker")
    for (name, (recordings, _)), next_step in zip(
        people.items(), ["Enrol another", "Try it live"], strict=True
    ):
        enrol_by_reading(qtbot, window, virtual_microphone, name, recordings, screenshot)
        settle(qtbot, window)
        click(window, next_step)
        wait_for_words(qtbot, window, "Microphone off" if next_step == "Enrol another" else "Microphone on")

    live = window.stack.currentWidget()
    wait_for_words(qtbot, window, "Microphone on")
    for name, (_, others) in people.items():
        before = drawn(live.scope)
        virtual_microphone.play(*others[:8])
        wait_for_words(qtbot, live.verdict, name)
        assert live.candidates.bars[0].name == name
        assert live.scope.isVisible()
        for (image_before, _), (image, values) in zip(before, drawn(live.scope), strict=True):
            assert image != image_before
            assert np.ptp(values) > 0
        virtual_microphone.stop()

    click(window, "Stop")
    wait_for_words(qtbot, window, "Microphone off")
