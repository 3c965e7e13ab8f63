import threading
import time

from spkid_gui.ui.widgets.engine_controls import JobProgress
from spkid_gui.ui.widgets.layout import add
from tests.ui.driving import click, close, settle, wait_for_words


def endless(workspace, progress):
    while True:
        progress(0.5, "counting sheep")
        time.sleep(0.01)


def job_bar(window):
    bar = JobProgress(window.context.bridge)
    add(window.show_page("settings").body, bar)
    return bar


def test_work_runs_off_the_windows_thread_and_answers_on_it(qtbot, window):
    threads = []
    window.context.bridge.run(
        lambda *_: threading.current_thread(),
        lambda worker: threads.extend([worker, threading.current_thread()]),
    )
    settle(qtbot, window)
    assert threads[0] is not threading.main_thread() and threads[1] is threading.main_thread()


def test_a_job_shows_its_progress_and_can_be_cancelled(qtbot, window):
    bar = job_bar(window)
    bar.run("Starting", endless)
    wait_for_words(qtbot, window, "Counting sheep")
    click(bar, "Cancel")
    settle(qtbot, window)
    assert not bar.isVisible()


def test_only_the_latest_job_answers(qtbot, window):
    bar, answers = job_bar(window), []
    for number in range(3):
        bar.run("Working", lambda *_, number=number: number, answers.append)
    settle(qtbot, window)
    assert answers == [2]


def test_a_job_that_saves_is_not_pushed_aside_by_the_next(qtbot, window):
    bar, answers = job_bar(window), []
    bar.run("Importing", endless, saves=True)
    bar.run("Exporting", lambda *_: "exported", answers.append, saves=True)
    wait_for_words(qtbot, window, "Wait for the work in hand")
    wait_for_words(qtbot, window, "Counting sheep")
    click(bar, "Cancel")
    wait_for_words(qtbot, window, "Cancelled.")
    assert not answers and not bar.running


def test_an_unexpected_error_is_shown_and_the_window_goes_on(qtbot, window):
    window.context.bridge.run(lambda *_: 1 / 0)
    wait_for_words(qtbot, window, "ZeroDivisionError")
    window.context.bridge.run(lambda *_: "Still here.", window.context.notices.post)
    wait_for_words(qtbot, window, "Still here.")


def test_closing_in_the_middle_of_everything_leaves_no_thread(qtbot, virtual_microphone, launch, demo):
    before = set(threading.enumerate())
    window = launch()
    job_bar(window).run("Starting", endless)
    live = window.show_page("live")
    live.listen()
    live.present()
    window.context.enrol("Ada")
    window.stack.currentWidget().add_files(demo.takes(demo.ada))
    wait_for_words(qtbot, window, "Microphone on")
    close(qtbot, window)
    assert set(threading.enumerate()) <= before
