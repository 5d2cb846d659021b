import hashlib
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from glove_core.errors import GloveError
from glove_core.files import cache, download, retrying, transfer
from glove_core.files.download import Source, cache_path, cached, fetch, probe

BODY = random.Random(0).randbytes(200_000)
SHA256 = hashlib.sha256(BODY).hexdigest()


class Handler(BaseHTTPRequestHandler):
    """Answers each request as the next word of the server's script says, and properly once that ends."""

    def do_GET(self):
        server = self.server
        act = server.script.pop(0) if server.script else "serve"
        server.requests.append((self.path, self.headers["Range"]))
        body, status, tag = server.body, 200, f'"{hashlib.sha256(server.body).hexdigest()}"'
        headers = {"ETag": tag}
        if act.isdigit():
            body, status = b"", int(act)
        elif act.startswith(("/", "http")):
            body, status, headers = b"", 302, {"Location": act}
        elif act == "page":
            body, headers = b"<!DOCTYPE html><html>Sign in</html>", {"Content-Type": "text/html"}
        elif act == "labelled-gzip":
            headers["Content-Encoding"] = "gzip"
        elif self.headers["Range"] and act != "ignore-range" and self.headers["If-Range"] in (None, tag):
            start = int(self.headers["Range"][6:-1])
            span, status = (f"{start}-{len(body) - 1}", 206) if start < len(body) else ("*", 416)
            body, headers["Content-Range"] = body[start:], f"bytes {span}/{len(body)}"
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if act in ("half", "stall") else body)
        if act == "stall":
            server.closing.wait()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.delenv("GLOVE_MIRROR", raising=False)
    monkeypatch.setenv("GLOVE_CACHE", str(tmp_path / "the cache"))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(retrying, "FIRST_PAUSE", 1e-9)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.requests, server.body, server.closing = [], [], BODY, threading.Event()
        server.host = f"127.0.0.1:{server.server_port}"
        server.source = Source(f"http://{server.host}/data/a.gz", SHA256, len(BODY))
        server.unpinned = Source(server.source.url)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.mark.parametrize(
    "script", ["", "/moved", "503 429", "half ignore-range", "labelled-gzip", "half " * 3]
)
def test_the_file_arrives_whole_and_then_needs_no_network(server, script):
    server.script = script.split()
    assert cached(server.source) is None
    assert fetch(server.source).read_bytes() == BODY
    server.requests.clear()
    assert fetch(server.source) == cached(server.source) == cache_path(server.source)
    assert probe(server.source) is None
    assert not server.requests


@pytest.mark.parametrize("fault", ["half", "stall"])
def test_a_broken_transfer_resumes(server, monkeypatch, fault):
    monkeypatch.setattr(transfer, "STALL_SECONDS", 1)
    server.script = [fault]
    assert fetch(server.source).read_bytes() == BODY
    assert int(server.requests[-1][1][6:-1]) > len(BODY) // 3


@pytest.mark.parametrize("changed", [False, True])
def test_the_next_run_resumes_unless_the_file_has_changed(server, monkeypatch, changed):
    monkeypatch.setenv("GLOVE_PATIENCE", "0")
    server.script = ["half"]
    with pytest.raises(GloveError, match="the connection broke"):
        fetch(server.unpinned)
    assert not cache_path(server.unpinned).exists()
    server.body = BODY[::-1] if changed else BODY
    assert fetch(server.unpinned).read_bytes() == server.body
    assert server.requests[-1][1]


@pytest.mark.parametrize("leftover", [b"wrong start", BODY, BODY + b"more"], ids=["wrong", "whole", "long"])
def test_whatever_a_killed_run_left_is_safe(server, leftover):
    folder = cache_path(server.source).parent
    folder.mkdir(parents=True)
    (folder / ".a.gz.part").write_bytes(leftover)
    assert fetch(server.source).read_bytes() == BODY
    assert not list(folder.glob("*part*"))


@pytest.mark.parametrize(
    ("script", "changes", "cause"),
    [
        ("404", {}, "HTTP 404"),
        ("page", {}, "HTML page"),
        ("page", {"sha256": None, "size": None}, "HTML page"),
        ("", {"sha256": "0" * 64}, "wrong checksum"),
        ("", {"size": 5}, "bytes, not 5"),
        ("/loop " * 40, {}, "redirects"),
    ],
)
def test_a_failure_gives_the_cause_the_address_and_the_place(server, script, changes, cause):
    server.script, source = script.split(), replace(server.source, **changes)
    with pytest.raises(GloveError, match=cause) as caught:
        fetch(source)
    assert source.url in str(caught.value)
    assert str(cache_path(source)) in str(caught.value)
    assert not cache_path(source).exists()


def test_a_fallback_is_tried(server):
    server.script = ["404"]
    assert fetch(replace(server.source, fallbacks=(f"http://{server.host}/b",))).read_bytes() == BODY
    assert [path for path, _ in server.requests] == ["/data/a.gz", "/b"]


def test_later_runs_are_held_to_the_first_download(server):
    fetch(server.unpinned).unlink()
    server.body = BODY[::-1]
    with pytest.raises(GloveError, match="as first downloaded"):
        fetch(server.unpinned)


def test_a_cached_file_is_hashed_again_only_when_it_changes(server, monkeypatch):
    path = fetch(server.source)
    with monkeypatch.context() as patch:
        patch.setattr(cache, "progress", None)
        assert cached(server.source) == path
    path.with_name("other").write_bytes(BODY[::-1])
    path.with_name("other").replace(path)
    assert cached(server.source) is None
    assert fetch(server.source).read_bytes() == BODY


def test_two_runs_download_once(server):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(fetch, [server.source] * 4)) == {cache_path(server.source)}
    assert len(server.requests) == 1


def test_a_mirror_folder_is_verified_used_in_place_and_the_only_source(server, tmp_path, monkeypatch):
    monkeypatch.setenv("GLOVE_MIRROR", str(tmp_path / "mirror"))
    path = tmp_path / "mirror" / server.host / "data/a.gz"
    assert str(path) in probe(server.source)
    path.parent.mkdir(parents=True)
    path.write_bytes(BODY[::-1])
    with pytest.raises(GloveError, match="wrong checksum"):
        fetch(server.source)
    path.write_bytes(BODY)
    assert fetch(server.source) == path
    assert not server.requests


def test_a_mirror_address_is_the_only_host(server, monkeypatch):
    monkeypatch.setenv("GLOVE_MIRROR", f"http://{server.host}/mirror/")
    server.script = [f"http://localhost:{server.server_port}/elsewhere"]
    with pytest.raises(GloveError, match="another host"):
        fetch(server.source)
    assert fetch(server.source).read_bytes() == BODY
    assert {path for path, _ in server.requests} == {f"/mirror/{server.host}/data/a.gz"}


def test_a_probe_says_what_is_wrong_and_keeps_nothing(server):
    server.script = ["404", "page"]
    assert "404" in probe(server.source)
    assert "HTML page" in probe(server.unpinned)
    assert probe(server.source) is None
    assert cached(server.source) is None


def test_terms_are_shown_once(server, monkeypatch):
    said = []
    monkeypatch.setattr(download, "say", said.append)
    for _ in range(2):
        fetch(replace(server.source, terms="Research use only."))
    assert "".join(said).count("Research use only.") == 1


def test_the_cache_folder_and_what_may_be_named_in_it(server, tmp_path, monkeypatch):
    monkeypatch.delenv("GLOVE_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert cache_path(server.source) == tmp_path / "glove" / server.host / "data/a.gz"
    assert cache_path(Source(server.source.url + "?v=1")) != cache_path(Source(server.source.url + "?v=2"))
    for url in (f"http://{server.host}/%2e%2e/%2e%2e/a", f"http://{server.host}/", "a.txt"):
        with pytest.raises(GloveError, match="not the address of a file"):
            cache_path(Source(url))
