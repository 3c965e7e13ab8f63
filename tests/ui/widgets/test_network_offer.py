from spkid_gui.recipes import campplus
from spkid_gui.workspace import pretrained
from tests.ui.driving import PATIENCE, choose, click, close, dialog_of, wait_for_words, words


def wait_for_recipe(qtbot, window, name):
    qtbot.waitUntil(lambda: window.context.bridge.recognizer.recipe.name == name, timeout=PATIENCE)


def test_one_click_on_the_first_page_makes_neural_the_recipe(qtbot, hub, window, screenshot):
    live = window.show_page("live")
    assert all(fact in words(live) for fact in ("28 MB", "huggingface.co", "Apache 2.0")) and not hub.requests
    screenshot(window, "offer-first-run")
    hub.status = 403
    click(live, "Download")
    wait_for_words(qtbot, live, "error 403")
    hub.status = 200
    click(live, "Download")
    wait_for_recipe(qtbot, window, "neural")
    assert "28 MB" not in words(live) and live.recipe.currentText() == "Neural"
    click(window.show_page("settings"), "Remove")
    assert campplus.model_path().exists()
    click(dialog_of(qtbot, window), "Remove")
    wait_for_recipe(qtbot, window, "robust")
    assert live.recipe.findText("Neural") < 0
    screenshot(window, "offer-settings")


def test_a_cancelled_download_adds_nothing(qtbot, hub, window):
    page = window.show_page("settings")
    hub.gate.clear()
    click(page, "Download")
    wait_for_words(qtbot, page, "Downloading the network")
    click(page, "Cancel")
    hub.gate.set()
    qtbot.waitUntil(lambda: not window.context.bridge.busy, timeout=PATIENCE)
    assert not campplus.model_path().exists() and window.context.bridge.settings.recipe == "robust"


def test_the_default_follows_the_network_between_runs_and_a_choice_stays(qtbot, hub, launch):
    close(qtbot, launch())
    pretrained.download()
    window = launch()
    assert window.context.bridge.settings.recipe == "neural"
    choose(window.show_page("settings").recipe, "robust")
    close(qtbot, window)
    assert launch().context.bridge.settings.recipe == "robust"


def test_a_declined_offer_stays_only_in_settings(qtbot, hub, launch):
    window = launch()
    click(window.show_page("live"), "Not now")
    assert "28 MB" not in words(window)
    close(qtbot, window)
    window = launch()
    assert "28 MB" not in words(window.show_page("live")) and "28 MB" in words(window.show_page("settings"))


def test_a_damaged_copy_is_named_and_mended(qtbot, hub, launch):
    pretrained.download()
    campplus.model_path().write_bytes(hub.content[:-9])
    window = launch()
    assert "cannot be used" in words(window.show_page("settings").network)
    click(window.show_page("settings"), "Download")
    wait_for_recipe(qtbot, window, "neural")
