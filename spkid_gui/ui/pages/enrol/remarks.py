"""What there is to say about new takes: files that were left out, and voices that seem not to belong."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from spkid_gui.recognition.consistency import Doubt, TakeWarning
from spkid_gui.ui.bridge import Job
from spkid_gui.ui.context import Context
from spkid_gui.ui.widgets.buttons import Button, IconButton
from spkid_gui.ui.widgets.layout import column
from spkid_gui.ui.widgets.panels import Banner, Severity, scrolling
from spkid_gui.ui.widgets.take_list import offer_to_restore
from spkid_gui.workspace.enrolment import Enrolment

_TALLEST = 170
_MOST_SENTENCES = 50


class Remarks(QWidget):
    def __init__(self, context: Context, on_merged: Callable[[str], object]) -> None:
        super().__init__()
        self._context, self._on_merged = context, on_merged
        self._banners: list[Banner] = []
        self._checks: list[Job] = []
        self._list = column(spacing=6)
        self.setLayout(column(scrolling(self._list)))
        self.hide()

    def review(self, enrolment: Enrolment) -> None:
        self._report(enrolment.failures, "error")
        self._report(enrolment.notes, "info")
        if enrolment.added:
            self._checks.append(
                self._context.bridge.run(
                    lambda workspace, progress: workspace.take_warnings(enrolment, progress),
                    partial(self._warn, enrolment),
                )
            )

    def clear(self) -> None:
        while self._checks:
            self._checks.pop().cancel()
        for banner in list(self._banners):
            self._remove(banner)

    def _report(self, sentences: tuple[str, ...], severity: Severity) -> None:
        if sentences:
            more = [f"And {len(sentences) - _MOST_SENTENCES} more."] * (len(sentences) > _MOST_SENTENCES)
            self._add("\n".join([*sentences[:_MOST_SENTENCES], *more]), severity)

    def _warn(self, enrolment: Enrolment, warnings: list[TakeWarning]) -> None:
        for warning in warnings[:_MOST_SENTENCES]:
            if warning.kind is Doubt.ALREADY_ENROLLED and warning.resembles:
                merge = partial(self._merge, enrolment.speaker, warning.resembles)
                self._add(warning.message, "warning", ("Merge", merge))
            elif warning.take is not None:
                delete = partial(self._delete, enrolment.added[warning.take].id)
                self._add(warning.message, "warning", ("Delete take", delete))
            else:
                self._add(warning.message, "warning")

    def _merge(self, name: str, into: str) -> None:
        self._context.bridge.run(
            lambda workspace, _: workspace.library.merge(name, into), lambda _: self._on_merged(into)
        )

    def _delete(self, take_id: int) -> None:
        self._context.bridge.run(
            lambda workspace, _: workspace.library.remove_take(take_id),
            lambda removal: offer_to_restore(
                self._context, f"Removed a take of {removal.speaker.name}.", removal
            ),
        )

    def _add(self, text: str, severity: Severity, *remedies: tuple[str, Callable[[], object]]) -> None:
        buttons = [Button(name, kind="link", on_click=remedy) for name, remedy in remedies]
        buttons.append(IconButton("x", "Dismiss"))
        banner = Banner(text, severity, *buttons)
        for button in buttons:
            button.clicked.connect(lambda: self._remove(banner))
        self._banners.append(banner)
        self._list.insertWidget(0, banner)
        self._fit()

    def _remove(self, banner: Banner) -> None:
        self._banners.remove(banner)
        banner.hide()
        banner.deleteLater()
        self._fit()

    def _fit(self) -> None:
        self.setVisible(bool(self._banners))
        if parent := self.parentWidget():
            (parent.layout() or self._list).activate()
        needed = sum(banner.heightForWidth(self.width()) + 6 for banner in self._banners)
        self.setFixedHeight(min(max(needed - 6, 0), _TALLEST))
