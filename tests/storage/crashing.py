"""Kills a busy writer again and again, and checks its library each time. Prints what it saw."""

import itertools
import json
import os
import random
import select
import signal
import sys
import time
from collections import Counter
from pathlib import Path

from spkid_gui.storage.archive import export_speakers, import_speakers
from spkid_gui.storage.library import Library
from tests.storage.takes import contents, take

KILLS = 100
KILLS_PER_LIBRARY = 5
ARCHIVED = {"Cy": [1, 2], "Di": [3]}


def model_of(speaker):
    return str(speaker.stamp).encode().ljust(30_000)


def work(folder, archive, first_seed, confirmations):
    library = Library(folder)
    for seed in itertools.count(first_seed):
        match seed % 3:
            case 0:
                library.add_takes("Ada", [take(seed, samples=16_000)])
                os.write(confirmations, b"%d\n" % seed)
            case 1:
                import_speakers(library, archive, "replace")
            case 2:
                library.models.save("key", {one: model_of(one) for one in library.speakers()})


def kill_a_writer(folder, archive, first_seed, within_seconds):
    """The seeds of the takes that it had confirmed."""
    reading, writing = os.pipe()
    if not (writer := os.fork()):
        work(folder, archive, first_seed, writing)
    os.close(writing)
    if first_seed % 2:  # on any disk, however slow, half of the writers get to confirm something
        select.select([reading], [], [])
    time.sleep(random.uniform(0, within_seconds))
    os.kill(writer, signal.SIGKILL)
    assert os.waitstatus_to_exitcode(os.waitpid(writer, 0)[1]) == -signal.SIGKILL
    with os.fdopen(reading) as confirmations:
        return set(map(int, confirmations))


def check(library, confirmed):
    found = contents(library)
    assert confirmed <= set(found.pop("Ada", []))
    assert found in ({}, ARCHIVED)
    assert all(model == model_of(library.speaker(name)) for name, model in library.models.load("key").items())
    with library.database.reading() as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def main(scratch):
    random.seed(0)
    start = time.monotonic()
    source, archive = Library(scratch / "source"), scratch / "voices.spkid"
    for name, seeds in ARCHIVED.items():
        source.add_takes(name, map(take, seeds))
    export_speakers(source, archive)
    a_few_writes = min(time.monotonic() - start, 0.5)

    report = Counter()
    for first_kill in range(0, KILLS, KILLS_PER_LIBRARY):
        folder, confirmed = scratch / str(first_kill), set()
        for kill in range(first_kill, first_kill + KILLS_PER_LIBRARY):
            confirmed |= kill_a_writer(folder, archive, 1001 * kill, within_seconds=a_few_writes)
            report.update(kills=1, during_a_write=int(any(folder.glob("*-journal"))))
            check(Library(folder), confirmed)
        report.update(confirmed=len(confirmed))
    print(json.dumps(report))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
