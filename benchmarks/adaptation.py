"""What one more take does: the clean errors on `sessions`, before and after adding `sessions/later`.

python -m benchmarks.adaptation [--shared DIR]

Everybody is enrolled, since nothing is tuned here. A file's name starts with its chapter, and clips from
other chapters than the added take's show what carries over to another day.
"""

import json

from benchmarks.staging import stage_from_arguments
from spkid_gui.recognition.recognizer import Recognizer


def chapter(path):
    return path.name.split("-")[0]


def summary(outcomes):
    """From (wrong before, wrong after) pairs."""
    before, after = map(sum, zip(*outcomes, strict=True))
    removed = round(100 * (before - after) / before, 1) if before else None
    return {
        "clips": len(outcomes),
        "errors_before": before,
        "errors_after": after,
        "percent_removed": removed,
    }


def main():
    stage = stage_from_arguments(__doc__)
    recipe, names = stage.recipe, sorted(path.name for path in (stage.folder / "enroll").iterdir())
    adapted = {name: recipe.enrol(stage.clips("enroll", name) + stage.clips("later", name)) for name in names}
    recognizers = stage.recognizer(names), Recognizer(recipe, adapted)
    clips = []
    for name in names:
        added = set(map(chapter, (stage.folder / "later" / name).iterdir()))
        paths = sorted((stage.folder / "test" / name).iterdir())
        for path, audio in zip(paths, stage.clips("test", name), strict=True):
            frames = recipe.analyse(audio)
            clips.append((name, chapter(path) in added, [each.decide(frames) for each in recognizers]))

    errors = {
        "top1": lambda decision, name: [one.speaker for one in decision.candidates[:1]] != [name],
        "not_named_right": lambda decision, name: decision.speaker != name,
    }
    subsets = {"all": (True, False), "added_chapter": (True,), "other_chapters": (False,)}
    report = {
        error: {
            subset: summary(
                [
                    [is_wrong(one, name) for one in decisions]
                    for name, same, decisions in clips
                    if same in kinds
                ]
            )
            for subset, kinds in subsets.items()
        }
        for error, is_wrong in errors.items()
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
