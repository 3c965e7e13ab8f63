"""The enrolled voices: one speaker's mixtures, and how all of them lie to one another."""

from PySide6.QtWidgets import QStackedLayout, QWidget

from spkid_gui.inspection.atlas import (
    PIECE_SECONDS,
    Atlas,
    chart_voices,
    describe_pruning,
    ranked_mixtures,
)
from spkid_gui.inspection.model_views import ModelPlot
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.ui.context import Context
from spkid_gui.ui.pages.models.bars import CutBars
from spkid_gui.ui.pages.models.matrix import Matrix
from spkid_gui.ui.pages.models.panel import Panel
from spkid_gui.ui.pages.models.voice_map import VoiceMap
from spkid_gui.ui.theme import theme
from spkid_gui.ui.widgets.buttons import Button
from spkid_gui.ui.widgets.choices import Choice
from spkid_gui.ui.widgets.formats import counted
from spkid_gui.ui.widgets.job_progress import JobProgress
from spkid_gui.ui.widgets.layout import boxed, row
from spkid_gui.ui.widgets.panels import Card, EmptyState
from spkid_gui.ui.widgets.text import Label

_MIXTURES = (
    "Each mixture's share of this speaker's frames, as a multiple of the even share. "
    "Those that got too little are pruned, so each speaker has a model of their own size."
)
_SIMILARITY = (
    "The cosine between each two speakers' models: 1 is the same voice. Click a row to choose a speaker."
)
_CANCELLED = "Cancelled. Come back to this page to start again."
_MAP = "Voices that are more alike lie closer. The directions mean nothing. Click a dot to choose a speaker."


class Voices(QWidget):
    """`picker` and `progress` are for the page to place."""

    def __init__(self, context: Context, mixtures: CutBars) -> None:
        super().__init__()
        self.atlas: Atlas | None = None
        self._recognizer: Recognizer | None = None
        self.progress = JobProgress(context.bridge)
        self.speaker = Choice("Speaker", characters=14)
        self.picker = boxed(row(Label("Speaker", tone="muted"), self.speaker))
        self.mixtures, self.matrix, self.map = (
            mixtures,
            Matrix(),
            VoiceMap(),
        )
        self.panels: dict[ModelPlot, Panel] = {
            "mixtures": Panel("Mixtures", _MIXTURES, self.mixtures),
            "similarity": Panel("Similarity", _SIMILARITY, self.matrix),
            "map": Panel("Map of voices", _MAP, self.map),
        }
        enrol = Button("Enrol somebody", "user-plus", "primary", on_click=context.enrol)
        advice = "Each speaker's mixtures appear here, with how alike the voices are."
        self._stack = QStackedLayout(self)
        self._stack.addWidget(boxed(row(*((panel, 1) for panel in self.panels.values()), spacing=12)))
        self._stack.addWidget(
            Card((EmptyState("boxes", "Nobody is enrolled yet", advice, enrol), 1), margin=0)
        )
        self.progress.cancel_button.clicked.connect(lambda: self._clear(_CANCELLED))
        self.speaker.chosen.connect(self._choose)
        self.matrix.chosen.connect(self._choose)
        self.map.chosen.connect(self._choose)

    def stands_for(self, recognizer: Recognizer) -> bool:
        """Whether these voices are on show, or on their way."""
        return recognizer is self._recognizer and (self.atlas is not None or self.progress.running)

    def show_voices(self, recognizer: Recognizer) -> None:
        self._recognizer, self.atlas = recognizer, None
        self.progress.cancel()
        self._stack.setCurrentIndex(0 if recognizer.speakers else 1)
        self.picker.setVisible(bool(recognizer.speakers))
        self.speaker.set_options({name: name for name in recognizer.speakers})
        self._clear("")
        if recognizer.speakers:
            self.progress.run(
                "Comparing the voices",
                lambda workspace, progress: chart_voices(recognizer, workspace.library, progress),
                self._take_atlas,
            )

    def _clear(self, reason: str) -> None:
        for panel in self.panels.values():
            panel.say_why_empty(reason)

    def _take_atlas(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self._choose(self.speaker.value)

    def _choose(self, speaker: str) -> None:
        if (atlas := self.atlas) is None:
            return
        self.speaker.set_value(speaker)
        voice = atlas.recognizer.recipe.mixtures(atlas.recognizer.voices[speaker])
        assert voice
        weights, kept = ranked_mixtures(voice)
        self.mixtures.show_bars(weights, int(kept.sum()), theme().speaker_ink(speaker))
        self.panels["mixtures"].title.setText(f"Mixtures of {speaker}")
        self.panels["mixtures"].sum_up(describe_pruning(voice))

        names, values = atlas.matrix(speaker)
        self.matrix.show_matrix(names, values, speaker)
        if closest := atlas.closest(speaker):
            self.panels["similarity"].sum_up("Closest is {}, at {:z.2f}".format(*closest))
        else:
            self.panels["similarity"].say_why_empty("Enrol a second speaker to compare the two.")

        self.map.show_atlas(atlas, speaker)
        pieces = f", and {PIECE_SECONDS} s pieces of their takes" if len(atlas.piece_owners) else ""
        self.panels["map"].sum_up(counted(len(atlas.speakers), "voice") + pieces)
