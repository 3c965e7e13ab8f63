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
from pathlib import Path

SETS = "sessions", "crowd", "words", "digits"
PEERS = "gmm", "resemblyzer", "campplus"


def measure(python, shared, system, name):
    conditions = [] if name == "sessions" else ["--conditions", "clean"]
    command = [python, shared / "yardstick" / "measure.py", system, shared / "corpus" / name, *conditions]
    environment = os.environ | {"SPKID": shlex.join([sys.executable, "-m", "spkid_gui"])}
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--peers", metavar="PYTHON")
    given = parser.parse_args()
    pythons = {"spkid": sys.executable} | (dict.fromkeys(PEERS, given.peers) if given.peers else {})
    report = {
        name: {system: measure(python, given.shared, system, name) for system, python in pythons.items()}
        for name in SETS
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
