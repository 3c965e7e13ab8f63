import pytest

from spkid_gui.engine.events import Decided
from spkid_gui.engine.tally import Tally
from spkid_gui.recognition.decision import Decision, Verdict
from spkid_gui.recognition.tracking import Update
from spkid_gui.recognition.turns import Stranger


def showing(*names):
    verdicts = [Verdict.KNOWN if name else Verdict.UNKNOWN for name in names]
    return Decided(
        *(Update(0, Decision(*shown, 1, 0, 1), 0, ()) for shown in zip(verdicts, names, strict=True))
    )


@pytest.mark.parametrize(
    ("talker", "names", "percentages", "conclusion"),
    [
        ("Ada", ("Ada", None), (100, 50), "Weighting gains 50 points here."),
        ("Ada", ("Bo", "Bo"), (50, 50), "Weighting gains nothing here."),
        (Stranger(), ("Ada", None), (50, 100), "Weighting loses 50 points here."),
    ],
)
def test_it_says_what_weighting_gains_or_loses(talker, names, percentages, conclusion):
    tally = Tally()
    for _ in range(20):
        assert "Too early" in tally.conclusion()
        tally.add(showing("Bo", "Bo"), "Bo")
        tally.add(showing(*names), talker)
    assert (tally.percentages, tally.conclusion()) == (percentages, conclusion)
