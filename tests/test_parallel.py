import os
import subprocess
import sys
import threading
import time

import pytest

from spkid_gui.parallel import in_parallel

several_cores = pytest.mark.skipif(os.cpu_count() < 2, reason="needs two cores")


def slowly(number):
    time.sleep(0.03)
    return number, (os.getpid(), threading.get_ident())


@several_cores
def test_long_work_is_shared_and_comes_back_in_order():
    numbers, workers = zip(*in_parallel(slowly, range(40)), strict=True)
    assert numbers == tuple(range(40))
    assert len(set(workers)) > 1


def test_an_error_is_raised_and_ends_the_work():
    def work(number):
        return 1 / (slowly(number)[0] - 15)

    items = iter(range(10_000))
    with pytest.raises(ZeroDivisionError):
        list(in_parallel(work, items))
    assert next(items) < 1000


@several_cores
@pytest.mark.skipif(sys.platform != "linux", reason="forks only on Linux")
def test_a_program_with_one_thread_forks_and_its_workers_end_with_it():
    program = """
import os, time
from spkid_gui.parallel import in_parallel
for worker in in_parallel(lambda _: time.sleep(0.05) or os.getpid(), range(1000)):
    if worker != os.getpid():
        print("forked", flush=True)
        os.kill(os.getpid(), 9)
"""
    # The pipe closes only once the workers have gone too.
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60).stdout == b"forked\n"
    )


def test_the_work_goes_on_when_a_worker_is_killed():
    program = """
import os, time
from spkid_gui.parallel import in_parallel
def work(number, parent=os.getpid()):
    time.sleep(0.03)
    if number == 20 and os.getpid() != parent:
        os.kill(os.getpid(), 9)
    return number
assert list(in_parallel(work, range(40))) == list(range(40))
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)
