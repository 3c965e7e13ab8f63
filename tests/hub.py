"""A local server that answers as the Hugging Face hub does, and a recipe that needs what it serves."""

import hashlib
import threading
from contextlib import contextmanager, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from spkid_gui.recipes import campplus, registry
from spkid_gui.workspace import pretrained
from tests.graphs import pass_off_as_campplus


def _build(background):
    """The small graph tells no voices apart, so this only loads it, and is otherwise the bundled engine."""
    campplus.load()
    return replace(registry.load_recipe(), name="neural")


DEFINITION = None  # a new one for each test, since recipes are cached by their definition


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub, file = self.server, pretrained.PUBLISHED
        hub.requests.append((self.path, dict(self.headers)))
        found = self.path == f"/{file.repository}/resolve/{file.revision}/{file.name}"
        self.send_response(hub.status if found else 404)
        for name, value in {"ETag": file.sha256, "X-Repo-Commit": file.revision}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(hub.content)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        hub, half = self.server, len(self.server.content) // 2
        with suppress(OSError):
            self.wfile.write(hub.content[:half])
            hub.gate.wait(60)
            self.wfile.write(b"" if hub.cuts else hub.content[half:])

    def log_message(self, *_):
        pass


@contextmanager
def stand_in_hub(monkeypatch):
    """Set its `content` or `status`; `cuts` to stop half way; or clear its `gate` to pause there."""
    pytest.importorskip("huggingface_hub.constants")  # now, as it keeps the first endpoint that it sees
    graph = pass_off_as_campplus(monkeypatch)
    published = pretrained.PUBLISHED._replace(size=len(graph), sha256=hashlib.sha256(graph).hexdigest())
    monkeypatch.setattr(pretrained, "PUBLISHED", published)
    monkeypatch.setattr(pretrained, "_CHUNK_BYTES", 1024)
    definition = registry.Definition(
        lambda background: _build(background), None, "Neural", "A stand-in.", campplus.why_missing
    )
    monkeypatch.setattr(f"{__name__}.DEFINITION", definition)
    monkeypatch.setitem(registry.RECIPES, "neural", __name__)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as hub:
        hub.content, hub.status, hub.cuts, hub.requests, hub.gate = graph, 200, False, [], threading.Event()
        hub.gate.set()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        threading.Thread(target=hub.serve_forever, args=[0.02]).start()
        try:
            yield hub
        finally:
            hub.gate.set()
            hub.shutdown()
