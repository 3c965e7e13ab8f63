"""The Inspector's trial, with a recipe and curves of its own, inspected off the window's thread."""

from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any

from PySide6.QtCore import QObject, Signal

from spkid_gui.engine import events
from spkid_gui.inspection.analysis import Clip, Noise
from spkid_gui.inspection.example import OutsideSpeakers
from spkid_gui.inspection.inspector import Inspection, Inspector, Trial
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.progress import Progress
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.engine_controls import JobProgress
from spkid_gui.workspace.workspace import Workspace


@dataclass(frozen=True)
class Sound:
    """What is opened."""

    clip: Clip
    noise: Noise = field(default_factory=Noise)
    speaker: str | None = None
    among: OutsideSpeakers | None = None  # in place of the library's speakers
    example_weighting: Weighting | None = None


class Session(QObject):
    """One inspection runs at a time. Changes made meanwhile are taken together, so a drag never queues up.

    The recipe and the curve follow Live's until the user chooses their own, and from then on they stay.
    """

    changed = Signal(object)
    """The new `Trial`, at once."""
    inspected = Signal(object)
    """An `Inspection`, some time later."""
    closed = Signal()

    def __init__(self, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self.trial: Trial | None = None
        self.inspection: Inspection | None = None
        self.sound: Sound | None = None  # as it was opened
        self.progress = JobProgress(bridge)
        self._bridge, self._inspector = bridge, Inspector()
        self._own_recipe: str | None = None
        self._compared_recipe: str | None = None
        self._curves: dict[str, Weighting] = {}  # that were tried here, by recipe
        self._workspaces: dict[str, tuple[Workspace, Workspace]] = {}  # by recipe: Live's, and ours from it
        self._opening: Sound | None = None  # until its speakers' models are ready
        self._example: Trial | None = None
        self._working = False
        self._last_inspected: Trial | None = None
        self._owners: set[str] = set()  # the enrolled speakers whose voices are held
        self.progress.cancel_button.clicked.connect(self._give_up)
        bridge.on(events.LibraryChanged, self, self._on_library)
        for kind in events.Configured, events.ModelsReady:
            bridge.on(kind, self, lambda _: self._load())

    @property
    def recipe(self) -> str:
        return self._own_recipe or self._bridge.settings.recipe

    @property
    def example_untouched(self) -> bool:
        return self.trial == self._example

    @property
    def as_live(self) -> bool:
        """Whether the trial has Live's recipe and curve."""
        if (trial := self.trial) is None or (
            recipe := trial.recognizer.recipe
        ).name != self._bridge.settings.recipe:
            return False
        return trial.weighting == (self._bridge.settings.weighting or recipe.default_weighting)

    def open(self, sound: Sound, recipe: str | None = None) -> None:
        self._opening, self._own_recipe = sound, recipe or self._own_recipe
        self._load()

    def choose_recipe(self, recipe: str) -> None:
        self._own_recipe = recipe
        self._load()

    def compare_with(self, recipe: str | None) -> None:
        self._compared_recipe = recipe
        self._load()

    def try_weighting(self, weighting: Weighting) -> None:
        if self.trial:
            self._curves[self.trial.recognizer.recipe.name] = weighting
            self.change(weighting=weighting)

    def follow_live(self) -> None:
        """For when Live has been given the trial's recipe and curve."""
        self._curves.pop(self.recipe, None)
        self._own_recipe = None

    def change(self, **changes: Any) -> None:
        """Change some fields of the trial, if there is one."""
        if self.trial:
            self._set(replace(self.trial, **changes))

    def _weighting_for(self, recipe: Recipe) -> Weighting:
        settings, example = self._bridge.settings, self._example
        if example and example.recognizer.recipe.name == recipe.name and self.trial == example:
            return example.weighting
        live = settings.weighting if settings.recipe == recipe.name else None
        return self._curves.get(recipe.name) or live or recipe.default_weighting

    def _load(self) -> None:
        """Get the speakers' models under the chosen recipes."""
        if (sound := self._opening or self.sound) is None:
            return
        names, settings = (
            list(dict.fromkeys(filter(None, [self.recipe, self._compared_recipe]))),
            self._bridge.settings,
        )

        def recognizer(live: Workspace, name: str, progress: Progress) -> Recognizer:
            if self._workspaces.get(name, [None])[0] is not live:
                self._workspaces[name] = live, live.with_recipe(name, settings.background)
            own = self._workspaces[name][1]
            if sound.among:
                return sound.among.recognizer(own.recipe, progress)
            return own.candidates(settings.group, progress).with_closed_set(settings.only_enrolled)

        self.progress.run(
            "Preparing the speakers",
            lambda live, progress: [recognizer(live, name, progress) for name in names],
            lambda recognizers: self._loaded(*map(self._held, recognizers)),
            on_failed=self._give_up,
        )

    def _held(self, recognizer: Recognizer) -> Recognizer:
        """The trial's own, if it has one just like it, so that nothing is scored again."""
        held = [self.trial.recognizer, *(self.trial.compared or ())[:1]] if self.trial else []
        what = attrgetter("recipe", "voices", "closed_set")
        alike = (each for each in held if what(each) == what(recognizer))
        return next(alike, recognizer)

    def _loaded(self, recognizer: Recognizer, other: Recognizer | None = None) -> None:
        opened, trial, self._opening = self._opening, self.trial, None
        if opened:
            self.sound, self._example = opened, None
            held = opened.among.recordings if opened.among else [opened.speaker]
            self._owners = set(self._bridge.names).intersection(() if opened.example_weighting else held)
            trial = Trial(opened.clip, recognizer, Weighting(), opened.noise, opened.speaker)
        if trial is None:
            return
        weighting = (opened and opened.example_weighting) or self._weighting_for(recognizer.recipe)
        compared = (other, self._weighting_for(other.recipe)) if other else None
        caution = self._bridge.settings.caution
        trial = replace(trial, recognizer=recognizer, weighting=weighting, compared=compared, caution=caution)
        if opened and opened.example_weighting:
            self._example = trial
        self._set(trial)

    def _give_up(self, message: object = None) -> None:
        """Go back to the recipes of the trial, so that the controls tell the truth."""
        self._opening = None
        if trial := self.trial:
            self._own_recipe = trial.recognizer.recipe.name
            self._compared_recipe = trial.compared[0].recipe.name if trial.compared else None
            self.changed.emit(trial)
        if isinstance(message, str):
            self._bridge.report_failure(message)

    def _set(self, trial: Trial) -> None:
        if trial.true_speaker not in trial.recognizer.voices:
            trial = replace(trial, true_speaker=None)
        is_new, self.trial = trial != self.trial, trial
        self.changed.emit(trial)
        if is_new:
            self._work()

    def _work(self) -> None:
        if self._working or (trial := self.trial) is None:
            return
        self._working, inspector = True, self._inspector
        self._bridge.run(
            lambda workspace, progress: inspector.inspect(trial),
            lambda inspection: self._on_inspected(trial, inspection),
            on_failed=self._on_failure,
        )

    def _on_inspected(self, trial: Trial, inspection: Inspection) -> None:
        self._working = False
        if self.trial != trial:
            self._work()
        if self.trial:
            self._last_inspected, self.inspection = trial, inspection
            self.inspected.emit(inspection)

    def _on_failure(self, message: str) -> None:
        self._working, self.trial = False, self._last_inspected
        if self.trial:
            self.changed.emit(self.trial)
        self._bridge.report_failure(message)

    def _on_library(self, event: events.LibraryChanged) -> None:
        if not self._owners <= set(self._bridge.names):  # removed, so not to be heard
            self.progress.cancel()
            self.trial = self.inspection = self.sound = self._last_inspected = self._opening = None
            self._inspector, self._owners, self._workspaces = Inspector(), set(), {}
            self.closed.emit()
