import errno
import os
import socket
import sys
import tempfile
import time

import pytest

from spkid_gui import Speakers
from spkid_gui.paths import resource_path
from spkid_gui.progress import Cancelled, silent
from spkid_gui.recipes import campplus
from spkid_gui.workspace import pretrained
from tests.cli.running import run_spkid
from tests.graphs import small_graph


@pytest.fixture
def leftovers(tmp_path, monkeypatch):
    """Lists the files in the temporary folder and the models' folder."""
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    return lambda: [*scratch.glob("*"), *campplus.model_path().parent.glob("*")]


def recipe_used(demo, library, *options):
    run = run_spkid("identify", "--json", "--library", library, demo.clips(demo.ada)[0], *options)
    assert run.rows[0]["speaker"] == demo.ada
    return run.rows[0]["recipe"], run.err


def test_it_is_downloaded_once_becomes_the_default_and_is_removed(hub, leftovers, demo, library_folder):
    assert "has not been added" in run_spkid("model", "list").err
    assert recipe_used(demo, library_folder) == ("robust", "") and not hub.requests
    assert run_spkid("model", "add").status == 0
    assert leftovers() == [campplus.model_path()] and campplus.model_path().read_bytes() == hub.content
    hub.requests.clear()
    assert "already" in run_spkid("model", "add").out
    assert str(campplus.model_path()) in run_spkid("model", "list").out
    assert recipe_used(demo, library_folder)[0] == "neural"
    assert recipe_used(demo, library_folder, "--recipe", "robust")[0] == "robust"
    assert recipe_used(demo, library_folder, "--background", resource_path("background"))[0] == "robust"
    assert Speakers(library_folder).identify(demo.clips(demo.ada)[0]).recipe == "neural"
    assert "Removed" in run_spkid("model", "remove").out
    assert recipe_used(demo, library_folder)[0] == "robust" and not leftovers() and not hub.requests


def test_the_download_says_nothing_of_the_user(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up-for-this-test")
    pretrained.download()
    assert len(hub.requests) == 2
    for _, headers in hub.requests:
        sent = {name.lower(): value for name, value in headers.items()}
        assert "authorization" not in sent and "cookie" not in sent
        assert [part.split("/")[0] for part in sent["user-agent"].split("; ")] == [
            "unknown",
            "hf_hub",
            "python",
        ]


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        ("offline", "no connection"),
        ("cut", "it was cut"),
        ("refused", "error 403"),
        ("altered", "SHA-256 differs"),
        ("longer", "sent more"),
        ("full", "No space left"),
    ],
)
def test_a_failed_download_says_why_and_leaves_nothing(hub, leftovers, monkeypatch, trouble, message):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(time, "sleep", lambda _: None)  # the client's waits before it tries again
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        match trouble:
            case "offline":
                monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
            case "cut":
                hub.content, hub.cuts = hub.content[:1000], True
            case "refused":
                hub.status = 403
            case "altered" | "longer":
                hub.content = hub.content[:-1] + b"?" * (1 if trouble == "altered" else 2)
            case "full":
                monkeypatch.setattr(os, "fsync", full)
        run = run_spkid("model", "add")
    assert run.status == 1 and message in run.err and not leftovers()


def test_a_download_reports_as_it_goes_and_can_be_cancelled(hub, leftovers):
    fractions = []

    def cancel_half_way(fraction, _):
        fractions.append(fraction)
        if fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        pretrained.download(cancel_half_way)
    assert len(fractions) > 10 and fractions == sorted(fractions) and not leftovers()


def test_a_file_is_taken_only_if_it_is_the_network(hub, tmp_path):
    (copy := tmp_path / "copy.onnx").write_bytes(hub.content)
    assert run_spkid("model", "add", copy).status == 0
    for content, reason in (small_graph(seed=1), "other weights"), (b"", "not an ONNX model"):
        copy.write_bytes(content)
        refused = run_spkid("model", "add", copy)
        assert refused.status == 1 and reason in refused.err
    assert "Cannot read" in run_spkid("model", "add", tmp_path).err
    assert campplus.model_path().read_bytes() == hub.content and not hub.requests


def test_a_damaged_network_is_named_and_robust_goes_on(hub, demo, library_folder):
    campplus.model_path().parent.mkdir()
    campplus.model_path().write_bytes(hub.content[:999])
    recipe, warning = recipe_used(demo, library_folder)
    assert recipe == "robust" and "is damaged" in warning
    assert run_spkid("model", "add").status == 0
    assert recipe_used(demo, library_folder) == ("neural", "")


def test_without_onnx_runtime_nothing_is_downloaded(hub, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    run = run_spkid("model", "add")
    assert run.status == 1 and "needs ONNX Runtime" in run.err and not hub.requests


@pytest.mark.skipif("SPKID_TEST_HUB" not in os.environ, reason="uses the real hub: set SPKID_TEST_HUB")
def test_the_client_fetches_a_small_file_from_the_real_hub():
    sha256 = "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"
    file = pretrained.HubFile("sentence-transformers/all-MiniLM-L6-v2", "main", "config.json", 612, sha256)
    assert b"BertModel" in pretrained.fetch(file, silent)
