"""The Inspector page: it turns the controls into a trial, and shows its inspection."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedLayout

from spkid_gui.charts.chart import ChartGrid
from spkid_gui.charts.export import write_file
from spkid_gui.engine import events
from spkid_gui.formats import clock, duration
from spkid_gui.inspection.decision_charts import decision_figure
from spkid_gui.inspection.inspector import Inspection, Trial
from spkid_gui.inspection.summary import frames_csv
from spkid_gui.inspection.tracks import tracks_figure
from spkid_gui.methods.snr_weighting import Shape
from spkid_gui.recipes.registry import installed_recipes, titles_of
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.ui.page import Context, Page
from spkid_gui.ui.pages.inspector.decision_panel import Rankings, WeightingEditor
from spkid_gui.ui.pages.inspector.session import Session
from spkid_gui.ui.pages.inspector.sources import Sources
from spkid_gui.ui.pages.inspector.toolbars import NoiseBar, Transport
from spkid_gui.ui.pages.inspector.track_view import TrackView
from spkid_gui.ui.theme import theme
from spkid_gui.ui.widgets.controls import Button, Choice, Menu, attach_menu
from spkid_gui.ui.widgets.figure_dialog import FigureDialog
from spkid_gui.ui.widgets.files import accept_drops, save_as
from spkid_gui.ui.widgets.layout import add, boxed, column, row
from spkid_gui.ui.widgets.panels import Card, EmptyState, scrolling
from spkid_gui.ui.widgets.text import Label, tooltip_text
from spkid_gui.ui.widgets.that_was import ThatWasButton

_SIDE_WIDTH = 344
_PURPOSE = "Which frames a decision rested on"
_EXAMPLE_ADVICE = " Now drag the noise slider, or the curve."


class InspectorPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Inspector", _PURPOSE)
        bridge = context.bridge
        self.session = session = Session(bridge, self)
        self.sources = Sources(self, context, session)
        self.open_audio, self.open_heard = self.sources.open_audio, self.sources.open_heard
        self._listed: Recognizer | None = None

        self.noise_bar, self.tracks = NoiseBar(bridge), TrackView()
        self.transport = Transport(bridge, self.tracks.axis)
        self.rankings, self.editor = Rankings(), WeightingEditor()
        frames = Card(self.transport, (self.tracks, 1), margin=12, spacing=4)
        side = scrolling(column(self.rankings, (self.editor, 1), spacing=10))
        side.setFixedWidth(_SIDE_WIDTH)
        self._stack = QStackedLayout()
        self._stack.addWidget(Card((self._empty_state(), 1)))
        self._stack.addWidget(
            boxed(row((column(self.noise_bar, (frames, 1), spacing=10), 1), side, spacing=10))
        )
        add(self.body, self.sources.progress, session.progress, (self._stack, 1))
        self._add_tools()
        self._connect()

    @property
    def showing(self) -> bool:
        """Whether an inspection is on show, rather than the empty state."""
        return self._stack.currentIndex() > 0

    def take_focus(self) -> None:
        (self.tracks if self.showing else self).setFocus()

    def _empty_state(self) -> EmptyState:
        return EmptyState(
            "scan-search",
            "See why a name was given",
            "Drop a recording here to see how much each moment of it counted, and for whom. "
            "Then add noise, and watch SNR weighting leave out the frames that it spoils.",
            Button("Show me an example", "sparkles", "primary", on_click=self.sources.open_example),
            Button("Open a file…", "folder-open", on_click=self.sources.choose_file),
            Button("A take…", "user", on_click=self.sources.choose_take),
            Button("Last half minute heard", "history", on_click=self.sources.open_heard),
        )

    def _add_tools(self) -> None:
        self.true_speaker = Choice("True speaker", characters=11)
        self.recipe = Choice("Recipe", characters=13)
        self.recipe.setToolTip("The recipe to inspect with. Live keeps its own.")
        self.that_was = ThatWasButton(self.context, self._offer_speech)
        open_button, export_button = Button("Open", "folder-open"), Button("Export", "download")
        attach_menu(open_button, self.sources.fill_menu)
        attach_menu(export_button, self._fill_export_menu)
        choices = Label("True speaker", tone="muted"), self.true_speaker, self.recipe
        self._tools = boxed(row(*choices, self.that_was, open_button, export_button))
        self._tools.hide()
        add(self.tools, self._tools)

    def _connect(self) -> None:
        session = self.session
        session.changed.connect(self._show_trial)
        session.inspected.connect(self._show_inspection)
        session.closed.connect(self._show_nothing)
        self.transport.clip_chosen.connect(lambda clip: session.change(clip=clip))
        self.transport.part_wanted.connect(self.sources.turn_to)
        self.noise_bar.edited.connect(lambda noise: session.change(noise=noise))
        self.true_speaker.chosen.connect(lambda name: session.change(true_speaker=name))
        self.recipe.chosen.connect(session.choose_recipe)
        self.rankings.compare.chosen.connect(session.compare_with)
        self.transport.look_changed.connect(self.tracks.set_look)
        self.editor.edited.connect(session.try_weighting)
        self.editor.reset.clicked.connect(self._reset_weighting)
        self.editor.adopt.clicked.connect(self._adopt_weighting)
        self.tracks.rows["snr"].plot.limits_changed.connect(self.editor.set_limits)
        accept_drops(self, "Drop to inspect", self.sources.open_files)
        own_keys = {"Space": self.transport.play.toggle_playing, "Ctrl+O": self.sources.choose_file}
        for keys, action in (own_keys | self.tracks.axis.keys).items():
            self.bind(keys, action)
        self.context.bridge.on(events.Configured, self, self._on_settings)

    def _on_settings(self, event: events.Configured) -> None:
        if (weighting := event.settings.weighting) and weighting.shape is Shape.LEARNT:
            self.editor.offer(weighting)
        self._show_weighting_tools()

    def _reset_weighting(self) -> None:
        if trial := self.session.trial:
            self.session.try_weighting(trial.recognizer.recipe.default_weighting)

    def _adopt_weighting(self) -> None:
        if trial := self.session.trial:
            self.session.follow_live()
            self.context.use_weighting(trial.weighting, trial.recognizer.recipe.name, switch=True)

    def _show_trial(self, trial: Trial) -> None:
        self.noise_bar.show_noise(trial.noise)
        self.editor.show_weighting(trial.weighting)
        self.tracks.show_weighting(trial.weighting)
        if trial.recognizer is not self._listed:
            self._listed, names = trial.recognizer, trial.recognizer.speakers
            self.true_speaker.set_options({None: "Not given"} | dict(zip(names, names, strict=True)))
            self.true_speaker.setEnabled(bool(names))
            recipes, own = titles_of(installed_recipes()), trial.recognizer.recipe.name
            self.recipe.set_options(recipes)
            others = {name: text for name, text in recipes.items() if name != own}
            self.rankings.compare.set_options({None: "No weighting", **others})
        self.recipe.set_value(trial.recognizer.recipe.name)
        self.rankings.compare.set_value(trial.compared and trial.compared[0].recipe.name)
        self.true_speaker.set_value(trial.true_speaker)
        self._show_weighting_tools()

    def _show_weighting_tools(self) -> None:
        if trial := self.session.trial:
            self.editor.reset.setEnabled(trial.weighting != trial.recognizer.recipe.default_weighting)
            self.editor.adopt.setEnabled(not self.session.as_live)

    def _show_inspection(self, inspection: Inspection) -> None:
        clip = inspection.analysis.clip
        self.tracks.show_inspection(inspection)
        self.transport.set_analysis(inspection.analysis)
        self.editor.show_inspection(inspection)
        self.rankings.show_inspection(inspection, _EXAMPLE_ADVICE if self.session.example_untouched else "")
        is_part = bool(clip.start or clip.continues)
        extent = f"{clock(clip.start)} to {clock(clip.end)}" if is_part else duration(clip.seconds)
        outside = bool(self.session.sound and self.session.sound.among)
        group = None if outside else self.context.bridge.settings.group
        self.subtitle.setText(f"{clip.title}  ·  {extent}" + (f"  ·  among {group}" if group else ""))
        self.subtitle.setToolTip(tooltip_text(self.subtitle.text()))
        self.that_was.setEnabled(not outside)
        if not self.showing:
            QTimer.singleShot(1, self, self._reveal)  # together with the drawing, it would drop a frame

    def _reveal(self) -> None:
        if self.session.inspection and not self.showing:
            self._tools.show()
            self._stack.setCurrentIndex(1)
            if self.isVisible():
                self.take_focus()

    def _show_nothing(self) -> None:
        self.transport.set_analysis(None)
        self.subtitle.setText(_PURPOSE)
        self.subtitle.setToolTip("")
        self._tools.hide()
        self._stack.setCurrentIndex(0)

    def _offer_speech(self) -> None:
        """The selection, or else all of it, and never the added noise."""
        if inspection := self.session.inspection:
            clip = self.transport.selected or inspection.analysis.clip
            likely = [each.speaker for each in inspection.weighted.decision.candidates]
            self.that_was.offer(clip.audio, clip.title, likely)

    def _fill_export_menu(self, menu: Menu) -> None:
        if (inspection := self.session.inspection) is None:
            return
        stem, inks = inspection.analysis.clip.title.rsplit(".", 1)[0], inspection.inks(theme().speaker_ink)
        plots = tracks_figure(inspection, inks, self.tracks.axis.view, self.tracks.shown, self.tracks.look)

        def export(name: str, figure: ChartGrid) -> None:
            FigureDialog(self, self.context, f"{stem}-{name}", figure).open()

        def write_table(path: Path) -> None:
            write_file(path, frames_csv(inspection).encode())

        menu.add("Plots in view…", partial(export, "frames", plots), "image")
        menu.add(
            "Rankings and curve…", partial(export, "decision", decision_figure(inspection, inks)), "image"
        )
        table = partial(save_as, self, self.context, f"{stem}-frames", "csv", write_table)
        menu.add("Frames as CSV…", table, "file-text")
