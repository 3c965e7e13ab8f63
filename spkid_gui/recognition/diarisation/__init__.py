"""Who spoke when in a recording, in one pass over it.

`segmentation` cuts the speech where the voice changes. Each segment is scored against the enrolled
voices and handed to `clustering`, and then its frames are dropped. At the end, `naming` weighs it all.
"""

from collections.abc import Iterable, Iterator

from spkid_gui.dsp.units import Audio
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recognition.decision import DEFAULT_CAUTION
from spkid_gui.recognition.diarisation.clustering import Clusters
from spkid_gui.recognition.diarisation.naming import Evidence, named_turns
from spkid_gui.recognition.diarisation.segmentation import segments
from spkid_gui.recognition.recognizer import SHORTEST_SPEECH_SECONDS, Recognizer
from spkid_gui.recognition.turns import Turn


def diarise(
    recognizer: Recognizer,
    blocks: Iterable[Audio],
    weighting: Weighting | None = None,
    caution: float = DEFAULT_CAUTION,
) -> list[Turn]:
    """The turns in consecutive `blocks` of audio. The result is the same however they are cut."""
    clusters, evidence = Clusters(recognizer.recipe), []
    for segment in segments(_frames(recognizer.recipe, blocks), recognizer, weighting):
        if (seconds := segment.frames.speech_seconds) >= SHORTEST_SPEECH_SECONDS:
            log_odds = recognizer.log_odds(segment.frames, weighting)
            evidence.append(Evidence.of(segment.start, segment.end, seconds, log_odds))
            clusters.add(segment.frames)
    return named_turns(evidence, clusters, recognizer.speakers, caution)


def _frames(recipe: Recipe, blocks: Iterable[Audio]) -> Iterator[Frames]:
    stream = recipe.stream(live=False)
    yield from map(stream.push, blocks)
    yield stream.flush()
