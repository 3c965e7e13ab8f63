"""Settings: the look, how readily a name is given, and the models that the engine starts from."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QLayout

from spkid_gui import __version__
from spkid_gui.engine import events
from spkid_gui.recipes.registry import definition
from spkid_gui.recognition.decision import CLOSED_SET_NOTE, DEFAULT_CAUTION, describe_caution
from spkid_gui.ui.page import Context, Page
from spkid_gui.ui.preferences import load_appearance
from spkid_gui.ui.theme import Appearance, theme
from spkid_gui.ui.widgets.controls import Button, Segmented, Slider
from spkid_gui.ui.widgets.engine_controls import OnlyEnrolledSwitch, RecipeChoice
from spkid_gui.ui.widgets.files import pick_folder
from spkid_gui.ui.widgets.layout import STRETCH, Part, add, column, row
from spkid_gui.ui.widgets.network_offer import NetworkOffer
from spkid_gui.ui.widgets.panels import Card, Divider, scrolling
from spkid_gui.ui.widgets.text import ElidedLabel, Label, tooltip_text

_CAUTION_STEPS = 20

_KEYS = {
    "Ctrl+1 to 8": "Go to a page",
    "Space": "Listen, record or play",
    "F": "Freeze the live plots",
    "S": "Show the live spectrogram",
    "T": "Say who that was",
    "G": "Add a guest",
    "P": "Present",
    "N": "Add noise, while presenting",
    "Ctrl+Z": "Undo",
}


class SettingsPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Settings", "Changes apply at once")
        self._configure = context.bridge.configure
        self.appearance = Segmented({"system": "System", "light": "Light", "dark": "Dark"})
        self.appearance.set_value(load_appearance(context.preferences))
        self.caution = Slider("From eager to cautious", 0, _CAUTION_STEPS, 0)
        self.caution.setPageStep(_CAUTION_STEPS // 4)
        self.trade = Label(wrap=True)
        self.trade.setMinimumHeight(36)
        self._default_caution = Button(
            "Back to the default", kind="link", on_click=lambda: self._configure(caution=DEFAULT_CAUTION)
        )
        self.recipe = RecipeChoice(context.bridge)
        self.network = NetworkOffer(context)
        self._recipe_text = Label(tone="muted", wrap=True)
        self._background_text = ElidedLabel(tone="muted")
        self._bundled = Button(
            "Use the bundled one", kind="link", on_click=lambda: self._configure(background=None)
        )
        self._folder = ElidedLabel(tone="muted")
        self._lay_out()

        self.appearance.chosen.connect(self._set_appearance)
        self.caution.valueChanged.connect(self._set_caution)
        context.bridge.on(events.Configured, self, lambda _: self._refresh())

    def showEvent(self, event: QShowEvent) -> None:
        self._show_folder("Memory, until you leave the demo")
        if not self.context.bridge.in_demo:
            self.context.bridge.run(lambda workspace, _: str(workspace.library.folder), self._show_folder)

    def _show_folder(self, folder: str) -> None:
        self._folder.setText(folder)
        self._folder.setToolTip(tooltip_text(folder))

    def _lay_out(self) -> None:
        naming = Card(
            row(Label("How readily to give a name", "heading"), STRETCH, self._default_caution),
            row(Label("Eager", tone="muted"), (self.caution, 1), Label("Cautious", tone="muted"), spacing=12),
            self.trade,
            OnlyEnrolledSwitch(self.context.bridge),
            margin=20,
        )
        own_model = "To make one from your own recordings, run: spkid train-background"
        engine = Card(
            _setting("Recipe", self._recipe_text, self.recipe),
            Divider(),
            _setting(
                "Background model",
                self._background_text,
                self._bundled,
                Button("Choose a folder…", "folder-open", on_click=self._choose_background),
            ),
            Label(f"It stands for voices in general. {own_model}", "caption", "muted", wrap=True),
            margin=20,
            spacing=14,
        )
        look = Card(
            _setting("Theme", Label("Follow the system, or choose.", tone="muted"), self.appearance),
            margin=20,
        )
        keys = QGridLayout()
        keys.setSpacing(12)
        keys.setColumnStretch(1, 1)
        for line, (key, action) in enumerate(_KEYS.items()):
            keys.addWidget(Label(key, "strong"), line, 0)
            keys.addWidget(Label(action, tone="muted", wrap=True), line, 1)
        privacy = Label("Voices stay on this computer, in:", wrap=True)
        about = Card(privacy, self._folder, title=f"spkid {__version__}", margin=20)
        left = column(naming, engine, self.network, look, STRETCH)
        right = column(Card(keys, title="Keyboard", margin=20), about, STRETCH)
        add(self.body, scrolling(row((left, 2), (right, 1), spacing=12)))

    def _set_appearance(self, appearance: Appearance) -> None:
        self.context.preferences.setValue("appearance", appearance)
        theme().set_appearance(appearance)

    def _set_caution(self, step: int) -> None:
        if step != round(self.context.bridge.settings.caution * _CAUTION_STEPS):
            self._configure(caution=step / _CAUTION_STEPS)

    def _choose_background(self) -> None:
        if folder := pick_folder(self, "Choose the folder of a background model"):
            self._configure(background=folder)

    def _refresh(self) -> None:
        settings = self.context.bridge.settings
        self.caution.setValue(round(settings.caution * _CAUTION_STEPS))
        self.caution.setEnabled(not settings.only_enrolled)
        self.trade.setText(CLOSED_SET_NOTE if settings.only_enrolled else describe_caution(settings.caution))
        self._default_caution.setEnabled(settings.caution != DEFAULT_CAUTION)
        self._recipe_text.setText(definition(settings.recipe).description)
        self._background_text.setText(str(settings.background or "The bundled one"))
        self._bundled.setVisible(settings.background is not None)


def _setting(name: str, explanation: Label, *controls: Part) -> QLayout:
    return row((column(Label(name, "heading"), explanation, spacing=3), 1), 12, *controls)
