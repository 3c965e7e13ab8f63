"""The offer of the pretrained network, and its download."""

from spkid_gui.engine import events
from spkid_gui.engine.engine import Work
from spkid_gui.recipes import campplus
from spkid_gui.recipes.registry import NEURAL
from spkid_gui.ui.page import Context
from spkid_gui.ui.widgets.controls import Button
from spkid_gui.ui.widgets.dialogs import Dialog
from spkid_gui.ui.widgets.engine_controls import JobProgress
from spkid_gui.ui.widgets.files import pick_file
from spkid_gui.ui.widgets.layout import add, column, row
from spkid_gui.ui.widgets.panels import Banner, Card
from spkid_gui.ui.widgets.text import Label
from spkid_gui.workspace import pretrained

_ADDED = "CAM++ is installed, and Neural is the default recipe."
_DAMAGED = "The copy on this computer cannot be used. Add it again to mend it."
_REMOVING = "The default recipe becomes Robust. The speakers and their takes stay as they are."
_DECLINED = "live/network_declined"


class NetworkOffer(Card):
    """With `only_to_add`, it shows only while there is something to add."""

    def __init__(self, context: Context, only_to_add: bool = False) -> None:
        super().__init__(margin=20)
        self._context, self._only_to_add = context, only_to_add
        self._text = Label(tone="muted", wrap=True)
        self.job, self.problem = JobProgress(context.bridge), Banner()
        self._download = Button("Download", "download", on_click=self._start_download)
        self._use_file = Button("Use a file…", kind="link", on_click=self._choose_file)
        self._remove = Button("Remove", "trash-2", on_click=self._ask_to_remove)
        self._decline = Button("Not now", kind="link", on_click=self._put_away)
        self._decline.setToolTip("The offer stays in Settings")
        words = column(Label("More accuracy, with one download", "heading"), self._text, spacing=3)
        add(
            self.body,
            row((words, 1), 12, self._decline, self._use_file, self._download, self._remove),
            self.job,
            self.problem,
        )
        self.job.running_changed.connect(self._refresh)
        context.bridge.on(events.RecipesChanged, self, lambda _: self._refresh())
        self._refresh()

    def _start_download(self) -> None:
        self._run(lambda _, progress: pretrained.download(progress))

    def _choose_file(self) -> None:
        if path := pick_file(self, "Choose a copy of CAM++", "ONNX models (*.onnx);;All files (*)"):
            self._run(lambda _, progress: pretrained.add_file(path, progress))

    def _ask_to_remove(self) -> None:
        text = Label(_REMOVING, tone="muted", wrap=True)
        dialog = Dialog(self.window(), "Remove CAM++?", text, action="Remove")
        dialog.accepted.connect(lambda: self._run(lambda *_: pretrained.remove()))
        dialog.open()

    def _put_away(self) -> None:
        self._context.preferences.setValue(_DECLINED, "yes")
        self._refresh()

    def _run(self, work: Work) -> None:
        """The engine notices the change by itself, as it does one by the command line."""
        self.problem.say("")
        self.job.run("Starting", work, on_failed=lambda message: self.problem.say(message, "error"))

    def _refresh(self) -> None:
        added, unavailable = self._context.bridge.default_recipe == NEURAL, campplus.why_unavailable()
        damaged = not (added or unavailable) and campplus.file_stamp() is not None
        offer = f"{_DAMAGED if damaged else pretrained.GAIN} {pretrained.TERMS}"
        self._text.setText(_ADDED if added else unavailable or offer)
        self._remove.setVisible(added or (damaged and not self._only_to_add))
        self._decline.setVisible(self._only_to_add and not self.job.running)
        for button in self._download, self._use_file:
            button.setVisible(not (added or unavailable))
            button.setEnabled(not self.job.running)
        unwanted = bool(added or unavailable or self._context.preferences.value(_DECLINED))
        if self._only_to_add and (self.parent() or unwanted):  # else it would show as a window
            self.setHidden(unwanted)
