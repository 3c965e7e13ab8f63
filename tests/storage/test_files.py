import os
from types import SimpleNamespace

import pytest

from spkid_gui.errors import SpkidError
from spkid_gui.storage import files
from spkid_gui.storage.files import replacing


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "file")
    with replacing(tmp_path / "link") as file:
        file.write(b"new")
    assert (tmp_path / "file").read_bytes() == b"new"


def test_only_a_file_is_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(SpkidError, match="a folder or a device"), replacing(tmp_path / "pipe"):
        pass
    assert (tmp_path / "pipe").is_fifo()


def test_without_nameless_files_no_draft_is_tried_in_the_folder(tmp_path, monkeypatch):
    """On Windows, `tempfile` retries for hours in a folder that is denied."""
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))
    reached = []
    with pytest.raises(SpkidError, match="Cannot write"), replacing(tmp_path / "denied" / "file"):
        reached.append("the draft")
    assert reached
