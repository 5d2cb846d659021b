"""Downloads from hosts that behave as the real ones are reported to."""

import hashlib
import re
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from email.utils import formatdate

import pytest
import text_samples
from host_samples import hosts
from study_samples import put

from glove_benchmarks.data.sources import Listing
from glove_core.errors import GloveError
from glove_core.files import download, retrying, transfer
from glove_core.files.cache import forget_refusals
from glove_core.files.download import Source, cache_path, fetch, probe
from glove_core.files.repositories import bundle
from glove_core.vectors.released import RELEASED

REPOSITORY = f"raw.githubusercontent.com/some/one/{'a' * 40}"


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOVE_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("GLOVE_CONTACT", raising=False)
    monkeypatch.setattr(retrying, "FIRST_PAUSE", 1e-9)
    monkeypatch.setattr(download, "_unusable_archives", set())
    with hosts(tmp_path / "hosts") as server:
        for name, value in server.variables.items():
            monkeypatch.setenv(name, value)

        def offer(path, content=b"some text"):
            put(server.folder / path, content)
            return Source(
                f"https://{path.replace(' ', '%20')}", hashlib.sha256(content).hexdigest(), len(content)
            )

        server.offer = offer
        yield server


def script(server, *faults):
    left = iter(faults)
    server.fault = lambda _: next(left, None)


@pytest.mark.parametrize(
    "fault", [(503, {}), (429, {"Retry-After": "soon"}), (403, {"Retry-After": 0}), "hang up"]
)
def test_a_busy_host_is_there_and_is_asked_until_it_answers(server, fault):
    source = server.offer("host.invalid/a")
    script(server, *[fault] * 12)
    assert probe(source) is None and len(server.requests) == 1
    assert fetch(source).read_bytes() == b"some text"


def test_403_is_busy_at_common_crawl_alone(server):
    script(server, *[(403, {})] * 3)
    assert "403" in probe(server.offer("host.invalid/a"))
    assert fetch(server.offer("data.commoncrawl.org/a")).read_bytes() == b"some text"


def test_retry_after_is_honoured_and_the_wait_is_shown(server, monkeypatch):
    said = []
    monkeypatch.setattr(retrying, "say", said.append)
    script(server, (429, {"Retry-After": 1}))
    fetch(server.offer("host.invalid/a"))
    assert server.requests[1][1] - server.requests[0][1] >= 1
    assert re.search("HTTP 429.*trying again in 1 s", said[0])


def test_a_study_waits_out_half_an_hour_and_a_command_says_to_try_later(server, monkeypatch):
    slept, source = [], server.offer("host.invalid/a")
    monkeypatch.setattr("time.sleep", slept.append)
    script(server, *[(429, {"Retry-After": formatdate(time.time() + 1800, usegmt=True)})] * 2)
    with pytest.raises(GloveError, match=r"HTTP 429.*Try again later"):
        fetch(source)
    Listing.fetch([source])
    assert max(slept) == pytest.approx(1800, abs=60)


def test_a_fallback_serves_while_the_first_host_is_busy(server):
    source = replace(server.offer("busy.invalid/a"), fallbacks=(server.offer("free.invalid/a").url,))
    server.fault = lambda path: (503, {}) if "busy" in path else None
    assert fetch(source) == cache_path(source) and len(server.requests) == 2


def test_a_host_that_is_slow_to_begin_is_there(server, monkeypatch):
    monkeypatch.setattr(transfer, "_PROBE_SECONDS", 0.01)
    server.delay = 0.2
    assert probe(server.offer("archive.org/a")) is None


def test_a_broken_handshake_may_pass_and_a_closed_port_is_no_host(server, monkeypatch):
    monkeypatch.delenv("GLOVE_MIRROR")
    monkeypatch.setenv("GLOVE_PATIENCE", "0")
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        source = Source(f"https://127.0.0.1:{listener.getsockname()[1]}/a")
        assert probe(source) == "cannot connect"
        listener.listen()
        threading.Thread(target=lambda: listener.accept()[0].close(), daemon=True).start()
        assert probe(source) is None


def test_a_host_s_limit_on_connections_holds(server):
    sources = [server.offer(f"dumps.wikimedia.org/{number}") for number in range(6)]
    server.delay = 0.1
    with ThreadPoolExecutor(6) as pool:
        assert all(path.exists() for path in pool.map(fetch, sources))
    assert server.most_open["dumps.wikimedia.org"] <= 2


def test_wikimedia_gets_a_contact_or_the_user_is_asked_for_one(server, monkeypatch):
    source = server.offer("dumps.wikimedia.org/a")
    server.fault = lambda _: None if "@" in server.requests[-1][2] else (403, {})
    with pytest.raises(GloveError, match="Set GLOVE_CONTACT"):
        probe(source)
    monkeypatch.setenv("GLOVE_CONTACT", "zoë@example.org\r\n")
    fetch(source)
    assert re.fullmatch(r"glove-suite/[\d.]+ \(zo%C3%AB@example\.org\)", server.requests[-1][2])


@pytest.mark.parametrize("archive", ["whole", "absent", "damaged", "other bytes"])
def test_a_repository_s_files_come_in_one_archive_and_each_is_checked(server, archive):
    files = {f"text/{n} [x].txt": f"text {n}".encode() for n in range(12)}
    sources = bundle([server.offer(f"{REPOSITORY}/{name}", text) for name, text in files.items()])
    server.archives = archive != "absent"  # as in a mirror of single files
    if archive in ("damaged", "other bytes"):
        packed = text_samples.zipped(
            {f"top/{name}": text for name, text in (files | {"text/3 [x].txt": b"text ?"}).items()}
        )
        server.offer(
            f"github.com/some/one/archive/{'a' * 40}.zip", packed[:-30] if archive == "damaged" else packed
        )
    assert [fetch(source).read_bytes() for source in sources] == list(files.values())
    assert len(server.requests) == {"whole": 1, "other bytes": 2}.get(archive, 13)
    assert all(fetch(source) == cache_path(replace(source, bundled=False)) for source in sources)


def test_a_few_files_of_a_repository_come_singly(server):
    sources = [server.offer(f"{REPOSITORY}/{n}") for n in range(3)]
    assert bundle(sources) == sources


@pytest.mark.parametrize("place", ["its own host", "saved by hand under the first address"])
def test_a_twin_in_other_bytes_is_accepted_and_its_checksum_is_recorded(server, place):
    twin = server.offer("second.invalid/v.zip", b"packed again")
    source = replace(server.offer("first.invalid/v.zip"), twins=(twin,))
    server.fault = lambda path: (404, {}) if "first" in path or place != "its own host" else None
    if place != "its own host":
        put(cache_path(source), b"packed again")
    Listing.fetch([source]).save(file := server.folder / "listing")
    assert Listing.load(file).checksums == {source.url: twin.sha256}
    assert Listing.load(file).paths()[0].read_bytes() == b"packed again"


def test_a_twin_with_no_checksum_does_not_vouch_for_a_damaged_copy(server):
    source = RELEASED["glove.42B.300d"].source
    put(cache_path(source), b"cut short")
    with pytest.raises(GloveError, match="it has 9 bytes"):
        fetch(source)


def test_a_study_waits_for_a_host_once_and_not_once_for_each_file(server, monkeypatch):
    first, second, third = (server.offer(f"data.commoncrawl.org/{name}") for name in "abc")
    elsewhere = server.offer("host.invalid/a")
    monkeypatch.setenv("GLOVE_PATIENCE", "0.2")
    server.fault = lambda _: (403, {})
    for source in first, second:
        server.requests.clear()
        with pytest.raises(GloveError, match="403"):
            fetch(source, long_run=True)
        assert (len(server.requests) > 1) == (source is first)

    monkeypatch.delenv("GLOVE_PATIENCE")
    script(server, (503, {}))
    assert fetch(elsewhere, long_run=True)
    forget_refusals()  # as a study's next run does
    script(server, (403, {}))
    assert fetch(third, long_run=True)
