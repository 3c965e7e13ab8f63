"""Buttons, menus, and controls that choose a value."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeAlias

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFrame,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyledItemDelegate,
)

from spkid_gui.ui import theme as styling
from spkid_gui.ui.theme import Tone, font, theme
from spkid_gui.ui.widgets.layout import row
from spkid_gui.ui.widgets.text import action_text, set_style_property, tooltip_text

ButtonKind: TypeAlias = Literal["plain", "primary", "danger", "quiet", "link"]

_ICON_TONES: dict[ButtonKind, Tone] = {
    "plain": "text",
    "primary": "on_fill",
    "danger": "on_fill",
    "quiet": "muted",
    "link": "accent",
}
_ICON_SIZE = 16
_ICON_GAP = "\N{EN SPACE}"  # Qt has no setting for the gap between a button's icon and its text


class Button(QPushButton):
    """Only the keyboard focuses it, so a click leaves no ring and Space stays with the page."""

    def __init__(
        self,
        text: str = "",
        icon: str | None = None,
        kind: ButtonKind = "plain",
        *,
        on_click: Callable[[], object] | None = None,
        tooltip: str = "",
    ) -> None:
        super().__init__()
        self.setFont(font("strong"))
        self.setIconSize(QSize(_ICON_SIZE, _ICON_SIZE))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tooltip_text(tooltip))
        self.setAutoDefault(True)  # so that Enter presses it too
        self._icon: str | None = None
        theme().follow(self, self._tint)
        self.present(text, icon, kind)
        self.toggled.connect(self._tint)
        if on_click:
            self.clicked.connect(lambda: on_click())

    def present(self, text: str, icon: str | None = None, kind: ButtonKind | None = None) -> None:
        """Change what the button says, as from Play to Stop."""
        self.setText(action_text(_ICON_GAP + text if icon and text else text))
        if text:
            self.setAccessibleName(text)
        if kind:
            self._kind = kind
            set_style_property(self, "kind", kind)
        self._icon = icon
        self._tint()

    def _tint(self) -> None:
        if self._icon:
            tone = "accent" if self.isChecked() else _ICON_TONES[self._kind]
            self.setIcon(styling.icon(self._icon, tone, _ICON_SIZE))


class IconButton(Button):
    """A square button whose name is its tooltip."""

    def __init__(self, icon: str, name: str, *, on_click: Callable[[], object] | None = None) -> None:
        super().__init__("", icon, "quiet", on_click=on_click, tooltip=name)
        self.setAccessibleName(name)


class Menu(QMenu):
    def add(self, text: str, on_trigger: Callable[[], object], icon: str | None = None) -> None:
        action = self.addAction(action_text(text))
        if icon:
            action.setIcon(styling.icon(icon, "muted"))
        action.triggered.connect(lambda: on_trigger())


def attach_menu(button: QPushButton, fill: Callable[[Menu], object]) -> None:
    """Give `button` a menu, which `fill` fills each time it opens."""
    menu = Menu(button)

    def refill() -> None:
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    button.setMenu(menu)


class Switch(QCheckBox):
    """An on-off switch with its name beside it. Connect to `toggled`."""

    def __init__(self, text: str, on: bool = False) -> None:
        super().__init__(text)
        self.setAccessibleName(text)
        self.setChecked(on)
        self.setFont(font("strong"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)


class Choice(QComboBox):
    """A drop-down list of `{value: text}`. `chosen` carries the value, when the user picks one."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Mapping[Any, str] | None = None, *, characters: int = 0) -> None:
        """With `characters`, it is about that wide however long the options are."""
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.setMaxVisibleItems(14)
        policy = QComboBox.SizeAdjustPolicy
        self.setMinimumContentsLength(characters)
        self.setSizeAdjustPolicy(
            policy.AdjustToMinimumContentsLengthWithIcon if characters else policy.AdjustToContents
        )
        self.set_options(options or {})
        self.activated.connect(lambda: self.chosen.emit(self.value))

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def set_value(self, value: Any) -> None:
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))

    def set_options(self, options: Mapping[Any, str]) -> None:
        """Replace the options, keeping the value if it is still among them."""
        value = self.value
        self._values: list[Any] = list(options)
        self.clear()
        self.addItems(list(options.values()))
        self.set_value(value)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 560))
        super().showPopup()


class Segmented(QFrame):
    """A few options side by side, used like `Choice`."""

    chosen = Signal(object)

    def __init__(self, options: Mapping[Any, str]) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.buttons = {value: Button(text, kind="quiet") for value, text in options.items()}
        self._group = QButtonGroup(self)
        for button in self.buttons.values():
            button.setCheckable(True)
            self._group.addButton(button)
        self.setLayout(row(*self.buttons.values(), spacing=0, margin=2))
        self.set_value(next(iter(options)))
        self._group.buttonClicked.connect(lambda: self.chosen.emit(self.value))

    @property
    def value(self) -> Any:
        return next(value for value, button in self.buttons.items() if button.isChecked())

    def set_value(self, value: Any) -> None:
        self.buttons[value].setChecked(True)


class Slider(QSlider):
    def __init__(self, name: str, lowest: int, highest: int, value: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setRange(lowest, highest)
        self.setValue(value)
