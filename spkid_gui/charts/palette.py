"""The light and dark colour schemes, of the window and of exported charts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Tone: TypeAlias = Literal[
    "chrome",  # the navigation and the device bar
    "window",  # behind the cards
    "surface",  # cards and plots
    "raised",  # controls, and the tracks of bars
    "hover",
    "border",
    "grid",
    "text",
    "muted",  # secondary text
    "faint",  # disabled text, and unknown speakers
    "pale",  # what a chart shows only for comparison
    "accent",  # as text or a line
    "accent_fill",  # behind `on_fill` text
    "accent_soft",
    "on_fill",
    "good",
    "warning",
    "danger",
    "danger_fill",
    "waveform",
    "snr",
    "weight",
    "weight_soft",  # the area under the weight
]

Ink: TypeAlias = Tone | int
"""A named tone, or the number of a series."""

_TONES: dict[Tone, tuple[str, str]] = {  # light, dark
    "chrome": ("#ffffff", "#0f1116"),
    "window": ("#f3f4f8", "#15171e"),
    "surface": ("#ffffff", "#1d2029"),
    "raised": ("#eef0f5", "#292d39"),
    "hover": ("#e3e6ee", "#343947"),
    "border": ("#dcdfe8", "#2e3340"),
    "grid": ("#e9ebf1", "#282c37"),
    "text": ("#1a1d27", "#eaecf2"),
    "muted": ("#5c6475", "#9ca4b5"),
    "faint": ("#949bab", "#666e80"),
    "pale": ("#c4c8d1", "#454b59"),
    "accent": ("#4f46d6", "#a29efc"),
    "accent_fill": ("#5850e0", "#635be8"),
    "accent_soft": ("#ebeafd", "#282850"),
    "on_fill": ("#ffffff", "#ffffff"),
    "good": ("#00775a", "#3ecf9f"),
    "warning": ("#955f00", "#f0b84a"),
    "danger": ("#c22f3d", "#ff7f88"),
    "danger_fill": ("#d13342", "#d13342"),
    "waveform": ("#6f7a92", "#97a2ba"),
    "snr": ("#0a7ea4", "#5cc8e8"),
    "weight": ("#6d66e6", "#8f8af7"),
    "weight_soft": ("#d3d1f9", "#3c3b73"),
}


@dataclass(frozen=True, eq=False)
class Scheme:
    tones: Mapping[Tone, str]
    series: tuple[str, ...]
    """For speakers and plot series: first Okabe and Ito's seven, which colour-blind people can tell apart."""
    heat: tuple[str, ...]
    """The stops of a heat map, from the background's lightness to its opposite."""

    def colour(self, ink: Ink) -> str:
        return self.series[ink % len(self.series)] if isinstance(ink, int) else self.tones[ink]

    @cached_property
    def heat_scale(self) -> NDArray[np.uint8]:
        """(256, 4) RGBA."""
        stops, places = np.array(list(map(rgba, self.heat))), np.linspace(0, 255, len(self.heat))
        return np.column_stack([np.interp(range(256), places, each) for each in stops.T]).astype(np.uint8)

    @property
    def cell_scale(self) -> NDArray[np.uint8]:
        """The heat scale without its palest end, so that every cell stands out from the background."""
        return self.heat_scale[24:]


LIGHT = Scheme(
    tones={tone: light for tone, (light, _) in _TONES.items()},
    series=(
        "#0072b2",
        "#e69f00",
        "#009e73",
        "#cc79a7",
        "#56b4e9",
        "#d55e00",
        "#c9bb1e",
        "#8e5bc7",
        "#8c613c",
        "#b8294a",
    ),
    heat=("#ffffff", "#c4e3ee", "#5ba8d4", "#4f46d6", "#1c1447"),
)

DARK = Scheme(
    tones={tone: dark for tone, (_, dark) in _TONES.items()},
    series=(
        "#56b4e9",
        "#e69f00",
        "#1fb88c",
        "#cc79a7",
        "#2a7fc4",
        "#e06c14",
        "#f0e442",
        "#a98be8",
        "#b58a63",
        "#ef6a85",
    ),
    heat=("#1d2029", "#3a3490", "#3f8fd0", "#7fe0cf", "#fdfbd4"),
)


def rgba(colour: str) -> list[int]:
    return [*bytes.fromhex(colour[1:]), 255]


def text_on(fill: Iterable[float]) -> str:
    """The text colour that reads best on a fill, given as red, green and blue from 0 to 1."""
    luminance = sum(share * level**2.2 for share, level in zip((0.21, 0.72, 0.07), fill, strict=False))
    return LIGHT.tones["text" if luminance > 0.21 else "on_fill"]
