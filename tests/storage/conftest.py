import pytest

from spkid_gui.storage.library import Library
from tests.storage.takes import take


@pytest.fixture
def library(tmp_path):
    library = Library(tmp_path / "library")
    library.add_takes("Ada", [take(1), take(2)])
    library.add_takes("Bo", [take(3)])
    library.set_picture("Ada", b"a picture of her")
    library.save_group("Room", ["Ada"])
    return library


@pytest.fixture
def other(tmp_path):
    return Library(tmp_path / "other")
