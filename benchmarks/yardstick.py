"""Accuracy and processor time through the command line, beside the peers.

python -m benchmarks.yardstick [--shared DIR] [--peers PYTHON]

`--peers` is an interpreter that has the peers' packages: see `systems.py` in the yardstick's folder.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path

from spkid_gui.recipes.registry import NEURAL, installed_recipes

OTHER_SETS = "crowd", "wild", "words", "digits"
PEERS = "gmm", "resemblyzer", "campplus"


def run(python, shared, script, *arguments, **variables):
    variables = {
        "SPKID": shlex.join([sys.executable, "-m", "spkid_gui"]),
        "YARDSTICK_RECIPE": "robust",
    } | variables
    command = [python, shared / "yardstick" / script, *arguments]
    return json.loads(subprocess.check_output(command, env=os.environ | variables))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--peers", metavar="PYTHON")
    given = parser.parse_args()
    ours, corpus, report = partial(run, sys.executable, given.shared), given.shared / "corpus", {}
    pythons = {"spkid": sys.executable} | (dict.fromkeys(PEERS, given.peers) if given.peers else {})
    for name in "sessions", *OTHER_SETS:
        arguments = corpus / name, *(["--conditions", "clean"] if name in OTHER_SETS else [])
        report[name] = {
            system: run(python, given.shared, "measure.py", system, *arguments)
            for system, python in pythons.items()
        }
        if NEURAL in installed_recipes():
            report[name][NEURAL] = ours("measure.py", "spkid", *arguments, YARDSTICK_RECIPE=NEURAL)
    for recipe in "robust", "snr-gmm":
        bursts = partial(ours, "measure.py", "spkid", corpus / "sessions", "--conditions", "bursts")
        report[f"bursts, {recipe}"] = bursts(YARDSTICK_RECIPE=recipe)
        report[f"bursts, {recipe}, unweighted"] = bursts(YARDSTICK_RECIPE=recipe, YARDSTICK_WEIGHTING="none")
    report["strangers"] = ours("strangers.py", corpus / "sessions", "--seeds", "5")
    for recipe in {"robust", NEURAL}.intersection(installed_recipes()):
        report[f"meetings, {recipe}"] = ours("meetings.py", corpus / "meetings", YARDSTICK_RECIPE=recipe)
    print(json.dumps(report))


if __name__ == "__main__":
    main()
