import pytest

from tests.engine.rig import Rig


@pytest.fixture
def rig(library_folder):
    with Rig(library_folder) as rig:
        yield rig.settle()
