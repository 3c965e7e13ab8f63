"""Each page that opens a recording says what was wrong with it, and offers its other tracks."""

import pytest

from tests.audio.real_files import cut_off, two_tracks
from tests.ui.driving import PATIENCE, choose_from_menu, drop_files, wait_for_words


def opened(window, name, path):
    page = window.show_page(name)
    if name == "enrol":
        page.begin("New")
    drop_files(page, path)
    return page


@pytest.mark.parametrize("name", ["conversation", "inspector", "live", "enrol"])
def test_a_cut_off_file_is_used_with_a_warning(qtbot, enrolled_window, tmp_path, demo, name):
    opened(enrolled_window, name, cut_off(tmp_path, demo))
    wait_for_words(qtbot, enrolled_window, "cut.wav is cut off")


@pytest.mark.parametrize("name", ["conversation", "inspector", "live", "enrol"])
def test_the_track_is_named_and_another_can_be_chosen(
    qtbot, enrolled_window, tmp_path, demo, screenshot, name
):
    page = opened(enrolled_window, name, two_tracks(tmp_path, demo))
    notices = enrolled_window.context.notices
    qtbot.waitUntil(lambda: any("has 2 sound tracks" in one.text for one in notices.shown), timeout=PATIENCE)
    screenshot(enrolled_window, f"tracks-{name}")
    choose_from_menu(enrolled_window, "Choose a track", "Track 2")
    if name == "conversation":
        qtbot.waitUntil(lambda: list(page.editor.timeline.names.lanes) == [demo.bo], timeout=PATIENCE)
    else:
        wait_for_words(qtbot, page, demo.bo)
