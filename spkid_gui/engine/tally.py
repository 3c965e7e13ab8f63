"""Keeping score of the answers with and without weighting, where it is known who really speaks."""

from dataclasses import dataclass

from spkid_gui.engine.events import Decided
from spkid_gui.recognition.tracking import STEP_SECONDS
from spkid_gui.recognition.turns import Talker

TELLING_SECONDS = 10
"""Less than this is too little to judge by."""
TELLING_POINTS, TELLING_LEAD_SECONDS = 3, 1.5
"""A difference under either is as good as none."""


@dataclass
class Tally:
    """An answer is right if it shows the speaker's name or, for a stranger, no name."""

    steps: int = 0
    right_weighted: int = 0
    right_unweighted: int = 0

    def add(self, decided: Decided, talker: Talker) -> None:
        if decided.unweighted:
            name = talker if isinstance(talker, str) else None
            self.steps += 1
            self.right_weighted += decided.update.decision.speaker == name
            self.right_unweighted += decided.unweighted.decision.speaker == name

    @property
    def seconds(self) -> float:
        return self.steps * STEP_SECONDS

    @property
    def percentages(self) -> tuple[int, int]:
        """Of the time that the answer was right: with weighting, and without."""
        steps = self.steps or 1
        return round(100 * self.right_weighted / steps), round(100 * self.right_unweighted / steps)

    def conclusion(self) -> str:
        weighted, unweighted = self.percentages
        if self.seconds < TELLING_SECONDS:
            return "Too early to judge weighting."
        lead = abs(self.right_weighted - self.right_unweighted) * STEP_SECONDS
        if abs(weighted - unweighted) < TELLING_POINTS or lead < TELLING_LEAD_SECONDS:
            return "Weighting gains nothing here."
        verb = "gains" if weighted > unweighted else "loses"
        return f"Weighting {verb} {abs(weighted - unweighted)} points here."
