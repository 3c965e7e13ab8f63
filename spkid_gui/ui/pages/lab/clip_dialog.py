"""The clips in one cell of a confusion matrix: to hear, or to open in the Inspector."""

from functools import partial

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from spkid_gui.corpus.speakers import Recordings
from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.formats import counted, duration
from spkid_gui.lab.report import Report
from spkid_gui.lab.sets import read_excerpt
from spkid_gui.ui.page import Context
from spkid_gui.ui.widgets.controls import Choice
from spkid_gui.ui.widgets.dialogs import Dialog
from spkid_gui.ui.widgets.engine_controls import PlayButton
from spkid_gui.ui.widgets.layout import row
from spkid_gui.ui.widgets.text import Label
from spkid_gui.workspace.workspace import Workspace


class ClipDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, run: Report, speaker: str, best: str) -> None:
        clips = [clip for clip in run.findings.clips if (clip.speaker, clip.best) == (speaker, best)]
        texts = (
            f"{clip.source.title}, {duration((clip.source.end - clip.source.start) / RATE)}" for clip in clips
        )
        self.clip = Choice("Clip", dict(zip(clips, texts, strict=True)), characters=24)
        self.play = PlayButton(context.bridge, self._play)
        outcome = "put first, rightly" if speaker == best else f"taken for {best}"
        advice = "The Inspector sets the speaker against their closest rival, both enrolled as in this run."
        parts = row((self.clip, 1), self.play), Label(advice, tone="muted", wrap=True)
        super().__init__(
            parent, f"{speaker}, {outcome}: {counted(len(clips), 'clip')}", *parts, action="Inspect"
        )
        self._context, self._run = context, run
        self.clip.chosen.connect(self.play.stop)
        self.finished.connect(self.play.stop)
        self.accepted.connect(self._inspect)

    def _play(self) -> None:
        def play(audio: Audio) -> None:
            if isValid(self) and self.isVisible():
                self.play.play(audio)

        source = self.clip.value.source
        self._context.bridge.run(lambda workspace, _: read_excerpt(source, workspace.library), play)

    def _inspect(self) -> None:
        clip, enrolment = self.clip.value, self._run.findings.enrolment

        def read(workspace: Workspace) -> tuple[Audio, Recordings]:
            audio = partial(read_excerpt, library=workspace.library)
            return audio(clip.source), {
                name: [*map(audio, enrolment[name])] for name in (clip.speaker, clip.rival)
            }

        inspector = self._context.show_page("inspector")
        inspector.sources.open_with_voices(read, clip.source.title, clip.speaker, self._run.recipe)
