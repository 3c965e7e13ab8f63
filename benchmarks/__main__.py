"""Runs every benchmark in turn, and prints a line of JSON for each. It takes a few hours.

xvfb-run -a -s "-screen 0 1920x1080x24" python -m benchmarks [--shared DIR] [--peers PYTHON]
"""

import argparse
import json
import subprocess
import sys

from spkid_gui.recipes.registry import NEURAL, installed_recipes

ON_THE_CORPUS = (
    "yardstick",
    "confidence",
    "detection",
    "ablation",
    "live",
    "presenter",
    "conversations",
    "adaptation",
    "take_checks",
)
ALSO_WITH_THE_NETWORK = "confidence", "live", "conversations"
ON_SYNTHETIC_VOICES = "scale", "long_run", "storage", "window", "inspector"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", default="../shared")
    parser.add_argument("--peers", metavar="PYTHON", help="an interpreter that has the peers' packages")
    given = parser.parse_args()
    options = {name: ["--shared", given.shared] for name in ON_THE_CORPUS}
    options["yardstick"] += ["--peers", given.peers] if given.peers else []
    again = [f"{name} --recipe {NEURAL}" for name in ALSO_WITH_THE_NETWORK if NEURAL in installed_recipes()]
    for title in *ON_THE_CORPUS, *again, *ON_SYNTHETIC_VOICES:
        name, *recipe = title.split()
        command = [sys.executable, "-m", f"benchmarks.{name}", *recipe, *options.get(name, [])]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        print(json.dumps({title: json.loads(output)}), flush=True)


if __name__ == "__main__":
    main()
