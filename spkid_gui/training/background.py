"""Training background models from folders of recordings."""

from collections.abc import Callable, Sequence
from pathlib import Path

from spkid_gui.audio.files import AudioFileError, read_audio
from spkid_gui.audio.folders import Found, find_audio, find_speaker_folders
from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.errors import SpkidError
from spkid_gui.lab.speaker_sets import folder_set
from spkid_gui.progress import Progress, part_of, silent, tracked
from spkid_gui.recognition.corpus import Corpus, TrialSet
from spkid_gui.recognition.recipes import DEFAULT_RECIPE, save_recipe
from spkid_gui.recognition.training import train_recipe

MOST_HOURS = 10
_SHORTEST_SECONDS = 0.25
_DEFAULT_RECIPE_COST = 20  # times that of a published recipe


def read_corpus(
    folder: Path, noise_folder: Path | None, warn: Callable[[str], None], progress: Progress = silent
) -> Corpus:
    """A speaker from each sub-folder. `warn` hears of everything that is left out."""
    samples = 0

    def read(found: Found) -> list[Audio]:
        nonlocal samples
        recordings = []
        for entry in found.skipped:
            warn(str(entry))
        for path in found.files:
            try:
                audio = read_audio(path)
            except AudioFileError as error:
                warn(str(error))
                continue
            if (samples := samples + len(audio)) > MOST_HOURS * 3600 * RATE:
                raise SpkidError(
                    f"A background model takes at most {MOST_HOURS} hours. Use fewer recordings."
                )
            if len(audio) < _SHORTEST_SECONDS * RATE or not audio.any():
                warn(f"Skipped {path}: silent, or too short.")
            else:
                recordings.append(audio)
        return recordings

    folders, skipped = find_speaker_folders(folder)
    read(Found(skipped=skipped))
    noises = read(find_audio(noise_folder)) if noise_folder else []
    if noise_folder and not noises:
        raise SpkidError(f"{noise_folder} holds no recording of noise that can be read.")
    speakers = {
        name: read(folders[name]) for name in tracked(list(folders), progress, "Reading the recordings")
    }
    return Corpus({name: recordings for name, recordings in speakers.items() if recordings}, noises)


def read_trials(folder: Path) -> TrialSet:
    """Every second speaker of a set as the Lab reads it, which leaves the others to check the result on."""
    speakers = folder_set(folder)
    chosen = list(enumerate(speakers.names))[::2]
    if len(chosen) < 2:
        raise SpkidError(f"Calibrating needs three speakers or more, and {folder} has {len(speakers.names)}.")
    return TrialSet(
        {name: speakers.enrolment[name] for _, name in chosen},
        {name: [clip for truth, clip in speakers.tests if truth == column] for column, name in chosen},
    )


def train_background(
    corpus: Corpus,
    recipes: Sequence[str],
    out: Path,
    trial_sets: Sequence[TrialSet] = (),
    seed: int = 0,
    progress: Progress = silent,
) -> list[Path]:
    """Train, calibrate and save a model for each recipe. Returns the files."""
    try:
        out.mkdir(parents=True, exist_ok=True)  # before the work, not after it
    except OSError as error:
        raise SpkidError(f"Cannot write in {out}: {error.strerror}. Choose another folder.") from error
    costs = [_DEFAULT_RECIPE_COST if name == DEFAULT_RECIPE else 1 for name in recipes]
    paths = []
    for index, name in enumerate(recipes):
        stage = part_of(progress, sum(costs[:index]) / sum(costs), sum(costs[: index + 1]) / sum(costs))
        paths.append(save_recipe(train_recipe(name, corpus, trial_sets, seed, stage), out))
    return paths
