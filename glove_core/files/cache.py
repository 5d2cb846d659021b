"""Where downloads are kept, and the check that each must pass before it is used."""

import hashlib
import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

import platformdirs
from filelock import FileLock, Timeout

from ..errors import GloveError
from ..progress import progress, say
from .hosts import most_connections
from .output import write_text
from .transfer import Unavailable

_RECEIPT_VERSION = 1
_CONNECTIONS = ".connections"


@dataclass(frozen=True)
class Source:
    """A file on the web. Without `sha256`, later runs are held to the checksum of the first download."""

    url: str
    sha256: str | None = None
    size: int | None = None
    fallbacks: tuple[str, ...] = ()  # other addresses of the same bytes
    terms: str | None = None
    twins: tuple["Source", ...] = ()  # the same content in other bytes, such as a zip that was packed again
    bundled: bool = False  # it is one of many in a repository, and comes in that repository's archive


def cache_folder() -> Path:
    if folder := os.environ.get("GLOVE_CACHE"):
        return Path(folder).expanduser().absolute()
    if folder := os.environ.get("XDG_CACHE_HOME"):
        return Path(folder).absolute() / "glove"
    return platformdirs.user_cache_path("glove")


def cache_path(source: Source) -> Path:
    """Where the file is kept, and where a user can put it by hand."""
    return cache_folder() / relative_path(source.url)


def relative_path(url: str) -> Path:
    try:
        address = urlsplit(url)
    except ValueError:
        address = urlsplit("")
    parts = [address.netloc.rpartition("@")[2], *filter(None, unquote(address.path).split("/"))]
    is_safe = not {"", ".."} & {*parts} and "\0" not in "".join(parts)
    if address.scheme not in ("http", "https") or len(parts) < 2 or not is_safe:
        raise GloveError(f"{url!r} is not the address of a file", "Write it like https://host/path/file.")
    if address.query:
        parts[-1] += "-" + hashlib.sha256(address.query.encode()).hexdigest()[:12]
    return Path(*parts)


def verify(source: Source, path: Path, home: Path) -> None:
    """Check `path`, which will live at `home`. A receipt spares the hashing while the file is unchanged."""
    receipt_path = beside(cache_path(source), "receipt")
    receipt = _read_receipt(receipt_path)
    expected = source.sha256.lower() if source.sha256 else receipt.get("sha256")
    status = path.stat()
    stamp = [str(home), status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    if source.size is not None and status.st_size != source.size:
        raise Unavailable(f"it has {status.st_size:,} bytes, not {source.size:,}")
    if receipt.get("stamp") == stamp and receipt.get("sha256") == expected:
        return

    digest = hashlib.sha256()
    with path.open("rb") as file, progress(f"verifying {home.name}", status.st_size) as advance:
        head = file.read(512)
        digest.update(head)
        while chunk := file.read(1 << 20):
            digest.update(chunk)
            advance(len(chunk))
    found = digest.hexdigest()
    if found != expected and _is_unwanted_page(source, head):
        raise Unavailable("it is an HTML page, not the file")
    if expected is None and not head:
        raise Unavailable("it is empty")
    if expected not in (None, found):
        origin = "" if source.sha256 else f" as first downloaded; to accept a change, delete {receipt_path}"
        raise Unavailable(f"wrong checksum: its SHA-256 is {found}, not {expected}{origin}")

    if source.terms and not receipt and path == home:
        say(f"Terms of {source.url}: {source.terms}")
    if path != home:
        path.replace(home)
        stamp[-1] = home.stat().st_ctime_ns
    # A read-only cache still serves its files.
    with suppress(GloveError):
        write_text(receipt_path, json.dumps({"version": _RECEIPT_VERSION, "sha256": found, "stamp": stamp}))


def _read_receipt(path: Path) -> dict[str, object]:
    try:
        receipt = json.loads(path.read_bytes())
        if receipt["version"] <= _RECEIPT_VERSION:
            return receipt
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (ValueError, KeyError, TypeError) as error:
        raise GloveError("this receipt of a download is damaged", "Delete it.", path=path) from error
    raise GloveError("a newer release wrote this", "Upgrade, or set another GLOVE_CACHE.", path=path)


def _is_unwanted_page(source: Source, head: bytes) -> bool:
    is_page = re.match(rb"(?is)(\xef\xbb\xbf)?\s*(<\?xml.*?>\s*)?<(!doctype html|html|head|body)\b", head)
    return bool(is_page) and not urlsplit(source.url).path.endswith((".html", ".htm"))


def beside(target: Path, suffix: str) -> Path:
    return target.with_name(f".{target.name}.{suffix}")


@contextmanager
def lock(target: Path) -> Iterator[None]:
    held = FileLock(beside(target, "lock"))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        held.acquire(timeout=1)
    except Timeout:
        say(f"waiting for another run to download {target.name}")
        held.acquire()
    except OSError as error:
        raise GloveError(
            f"cannot write in the cache ({error.strerror})", "Set GLOVE_CACHE to another folder.", path=target
        ) from error
    try:
        yield
    finally:
        held.release()


def refusal(url: str) -> Path:
    """A file that is there once a study's job has given up waiting for this host."""
    return cache_folder() / _CONNECTIONS / f"{urlsplit(url).hostname}.refuses"


def forget_refusals() -> None:
    for path in (cache_folder() / _CONNECTIONS).glob("*.refuses"):
        path.unlink(missing_ok=True)


@contextmanager
def connection(url: str) -> Iterator[None]:
    """Waits for one of the connections that the host allows. All runs with one cache share them."""

    def take(slot: FileLock) -> bool:
        with suppress(Timeout):
            slot.acquire(blocking=False)
        return slot.is_locked

    host, folder = urlsplit(url).hostname or "", cache_folder() / _CONNECTIONS
    slots = [FileLock(folder / f"{host}.{number}") for number in range(most_connections(host))]
    with suppress(OSError):  # a download reports a cache that cannot be written
        folder.mkdir(parents=True, exist_ok=True)
        while not any(map(take, slots)):
            time.sleep(0.1)
    try:
        yield
    finally:
        for slot in slots:
            slot.release()
