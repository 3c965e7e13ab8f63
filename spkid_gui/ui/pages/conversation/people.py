"""The people in a conversation: their order and colours, and the dialog that says who somebody is."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox, QRadioButton, QWidget

from spkid_gui.recognition.turns import Stranger, Talker
from spkid_gui.storage.text import clean_name
from spkid_gui.ui.pictures import Pictures
from spkid_gui.ui.theme import Ink, theme
from spkid_gui.ui.widgets.avatar import paint_avatar
from spkid_gui.ui.widgets.dialogs import Dialog, NameField
from spkid_gui.ui.widgets.layout import column
from spkid_gui.ui.widgets.text import Label, action_text


class People:
    """Everybody has a colour of their own while there are enough, and keeps it and their place in edits."""

    def __init__(self, pictures: Pictures) -> None:
        self._pictures = pictures
        self.talkers: list[Talker] = []
        self.inks: dict[Talker, Ink] = {}

    def update(self, present: Iterable[Talker], enrolled: Sequence[str]) -> None:
        """A newcomer takes the place of somebody who has gone, as in a renaming."""
        present = sorted(present, key=lambda one: (isinstance(one, Stranger), one == Stranger()))
        new = [one for one in present if one not in self.inks]
        former = dict(zip(new, (one for one in self.talkers if one not in present), strict=False))
        heirs = {was: now for now, was in former.items()}
        talkers = [*(heirs.get(one, one) for one in self.talkers), *(one for one in new if one not in former)]
        before, self.talkers = self.inks, [one for one in talkers if one in present]
        self.inks = {one: before[one] for one in present if one in before}
        series = range(len(theme().scheme.series))
        for one in sorted(new, key=lambda one: one not in enrolled):
            usual = (
                theme().speaker_ink(one) % len(series) if isinstance(one, str) and one in enrolled else None
            )
            liked = [ink for ink in (usual, before.get(former.get(one, one))) if isinstance(ink, int)]
            uses = Counter(self.inks.values())
            self.inks[one] = "faint" if one == Stranger() else min([*liked, *series], key=uses.__getitem__)

    def clear(self) -> None:
        self.talkers, self.inks = [], {}

    def paint(self, painter: QPainter, area: QRectF, talker: Talker | None) -> None:
        """None stands for several people."""
        picture = self._pictures.of(talker) if isinstance(talker, str) else None
        paint_avatar(painter, area, talker, picture, "users", self.inks.get(talker) if talker else None)


class WhoDialog(Dialog):
    """`on_name` gets the name, the number of the scope that was chosen, and whether to learn the voice."""

    def __init__(
        self,
        parent: QWidget,
        scopes: Sequence[str],
        names: Sequence[str],
        can_learn: bool,
        on_name: Callable[[str, int, bool], object],
    ) -> None:
        self._field, self._names, self._on_name = NameField("Name", names), names, on_name
        self._scopes = [QRadioButton(action_text(text)) for text in scopes]
        self._remember = QCheckBox("Remember this voice")
        self._remember.setEnabled(can_learn)
        text = "Up to a minute of these turns becomes a take, so that spkid knows the voice from now on."
        remember = column(self._remember, Label(text, "caption", "muted", wrap=True), spacing=4)
        super().__init__(parent, "Who is this?", self._field, *self._scopes, 4, remember, action="Name")
        self._scopes[0].setChecked(True)
        self._field.setFocus()

    def act(self) -> None:
        name = clean_name(self._field.name, self._names)
        self.accept()
        scope = [one.isChecked() for one in self._scopes].index(True)
        self._on_name(name, scope, self._remember.isChecked())
