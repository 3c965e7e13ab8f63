"""The Models page: the recipe's PCA above, and the enrolled voices below."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedLayout

from spkid_gui.charts.chart import Chart, ChartGrid
from spkid_gui.dsp.units import Array
from spkid_gui.engine import events
from spkid_gui.inspection.pca import DEFAULT_OUTLIER_SHARE, pca_charts, sample_features
from spkid_gui.inspection.voices import VoiceSimilarity, compare_voices
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.ui.page import Context, Page
from spkid_gui.ui.theme import theme
from spkid_gui.ui.widgets.chart_view import ChartView, Legend
from spkid_gui.ui.widgets.controls import Button, Choice, IconButton, Slider
from spkid_gui.ui.widgets.engine_controls import JobProgress, RecipeChoice
from spkid_gui.ui.widgets.figure_dialog import FigureDialog
from spkid_gui.ui.widgets.layout import STRETCH, Part, add, boxed, column, row
from spkid_gui.ui.widgets.panels import Card, EmptyState
from spkid_gui.ui.widgets.text import ElidedLabel, Label, tooltip_text

_OF_RECIPE = {"eigenvalues": "Eigenvalues", "axes": "Classical and robust axes"}
_OF_VOICES = {"mixtures": "Mixtures", "similarity": "Similarity", "map": "Map of voices"}
_CANCELLED = "Cancelled. Come back to this page to start again."


class ModelsPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(
            context, "Models", "What the recipe keeps of speech, and how the enrolled voices differ"
        )
        self._recognizer: Recognizer | None = None
        self._similarity: VoiceSimilarity | None = None
        self._sample: tuple[Recipe, Array | None] | None = None
        self.progress = JobProgress(context.bridge)
        self.speaker = Choice("Speaker", characters=14)
        self._picker = boxed(row(Label("Speaker", tone="muted"), self.speaker))
        self.outliers = Slider("Share of outliers", 0, 10, round(100 * DEFAULT_OUTLIER_SHARE))
        self._legend = Legend(one_a_line=True)
        side = boxed(
            column(Label("Share of outliers", "strong"), self.outliers, self._legend, STRETCH, spacing=6)
        )
        side.setFixedWidth(226)
        self.panels = {
            name: _Panel(context, name, title, side if name == "axes" else 0)
            for name, title in (_OF_RECIPE | _OF_VOICES).items()
        }
        above, below = (
            row(*((self.panels[name], 1) for name in names), spacing=12) for names in (_OF_RECIPE, _OF_VOICES)
        )
        enrol = Button("Enrol somebody", "user-plus", "primary", on_click=context.enrol)
        advice = "Each speaker's model appears here, with how alike the voices are."
        self._voices = QStackedLayout()
        self._voices.addWidget(boxed(below))
        self._voices.addWidget(Card((EmptyState("boxes", "Nobody is enrolled yet", advice, enrol), 1)))
        add(self.tools, self._picker, RecipeChoice(context.bridge))
        add(self.body, (above, 1), (self._voices, 1), self.progress)

        self.outliers.valueChanged.connect(self._show_pca)
        self.progress.cancel_button.clicked.connect(lambda: self._show(dict.fromkeys(_OF_VOICES, _CANCELLED)))
        for chooser in self.speaker, self.panels["similarity"].plot, self.panels["map"].plot:
            chooser.chosen.connect(self._choose)
        context.bridge.on(events.ModelsReady, self, lambda _: self._refresh())

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        """Only while the page is in view: comparing thousands of voices takes seconds."""
        recognizer = self.context.bridge.recognizer
        current = recognizer is self._recognizer and (self._similarity or self.progress.running)
        if not self.isVisible() or recognizer is None or current:
            return
        if not self._sample or self._sample[0] is not recognizer.recipe:
            self._show(dict.fromkeys(_OF_RECIPE, ""))
            work = partial(sample_features, recognizer.recipe)
            self.context.bridge.run(lambda *_: work(), partial(self._take_sample, recognizer.recipe))
        self._recognizer, self._similarity = recognizer, None
        self.progress.cancel()
        self._voices.setCurrentIndex(0 if recognizer.speakers else 1)
        self._picker.setVisible(bool(recognizer.speakers))
        self.speaker.set_options({name: name for name in recognizer.speakers})
        self._show(dict.fromkeys(_OF_VOICES, ""))
        if recognizer.speakers:
            self.progress.run(
                "Comparing the voices",
                lambda workspace, progress: compare_voices(recognizer, workspace.library, progress),
                self._take_similarity,
            )

    def _take_sample(self, recipe: Recipe, features: Array | None) -> None:
        if self._recognizer and recipe is self._recognizer.recipe:
            self._sample = recipe, features
            self._show_pca()

    def _show_pca(self) -> None:
        """A few milliseconds, so it needs no job."""
        if self._sample:
            self._show(charts := pca_charts(*self._sample, self.outliers.value() / 100))
            if isinstance(charts["axes"], Chart):
                self._legend.show_marks(charts["axes"].legend)

    def _take_similarity(self, similarity: VoiceSimilarity) -> None:
        self._similarity = similarity
        self._choose(self.speaker.value)

    def _choose(self, speaker: str) -> None:
        if self._similarity:
            self.speaker.set_value(speaker)
            self._show(self._similarity.charts(speaker, theme().speaker_ink))
            self.panels["similarity"].plot.show_choice(speaker)

    def _show(self, charts: Mapping[str, Chart | str]) -> None:
        for name, chart in charts.items():
            self.panels[name].show_chart(chart)


class _Panel(Card):
    """A chart under its title and summary, or else the sentence that says why there is none."""

    def __init__(self, context: Context, name: str, title: str, side: Part) -> None:
        super().__init__(title=title, margin=14, spacing=2)
        self._context, self._name, self._title = context, name, title
        self.plot, self._summary = ChartView(), ElidedLabel(role="strong")
        self._reason = Label(tone="muted", wrap=True, centred=True)
        self._export = IconButton("download", f"Export {title.lower()}", on_click=self._export_chart)
        self._stack = QStackedLayout()
        self._stack.addWidget(self._reason)
        self._stack.addWidget(boxed(column(self._summary, (row((self.plot, 1), side), 1), spacing=6)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        add(self.tools, self._export)
        add(self.body, (self._stack, 1))
        self.show_chart("")

    def show_chart(self, chart: Chart | str) -> None:
        self._export.setEnabled(isinstance(chart, Chart))
        self._stack.setCurrentIndex(isinstance(chart, Chart))
        self.title.setText(chart.title if isinstance(chart, Chart) else self._title)
        if isinstance(chart, str):
            self._reason.setText(chart)
            return
        self.plot.show_chart(chart)
        self._summary.setText(chart.summary)
        for label in self.title, self._summary:
            label.setToolTip(tooltip_text(chart.explanation))

    def _export_chart(self) -> None:
        FigureDialog(self, self._context, self._name, ChartGrid([[self.plot.chart]])).open()
