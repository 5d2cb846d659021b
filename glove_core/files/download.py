"""From an address to a verified file: in the cache, in a mirror, or from whichever host will give it."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from ..errors import GloveError
from ..progress import say
from .cache import Source, beside, cache_path, connection, lock, refusal, relative_path, verify
from .repositories import in_archive
from .retrying import first_to_work
from .transfer import Busy, Unavailable, check_address, length, transfer

__all__ = ["Source", "cache_path", "cached", "fetch", "probe", "uses_network"]

_unusable_archives: set[Source] = set()


def cached(source: Source) -> Path | None:
    """A verified copy in the cache or in a mirror folder, if there is one. Never uses the network."""
    return _find_local(source, {})


def fetch(source: Source, *, long_run: bool = False) -> Path:
    """The path of a verified copy, downloaded if need be. A `long_run` waits hours for a host."""
    if path := cached(source):
        return path
    target = cache_path(source)
    with lock(target):
        failures: dict[str, str] = {}
        # Another run may have held the lock.
        if path := _find_local(source, failures) or _unpack(source, long_run):
            return path
        if path := _download(source, failures, long_run):
            return path
    raise GloveError(
        f"cannot get {source.url} ({_reasons(source, failures)})",
        f"Try again later, or download it by hand and save it as {target}",
    )


def probe(source: Source) -> str | None:
    """Why `fetch` would fail, or None if the file seems to be there or its host is merely busy."""
    failures: dict[str, str] = {}
    if _find_local(source, failures):
        return None

    def ask(version: Source, url: str, address: str) -> bool:
        with suppress(Busy), connection(url):
            check_address(url, address, version.size)
        return True

    requests = {address: partial(ask, version, url, address) for version, url, address in _addresses(source)}
    if first_to_work(requests, failures):
        return None
    if source.bundled and not probe(in_archive(source)[0]):
        return None
    return _reasons(source, failures)


def uses_network() -> bool:
    return not isinstance(_mirror(), Path)


def _mirror() -> str | Path | None:
    mirror = os.environ.get("GLOVE_MIRROR")
    if not mirror:
        return None
    if mirror.startswith(("http://", "https://")):
        return mirror.rstrip("/")
    folder = unquote(urlsplit(mirror).path) if mirror.startswith("file://") else mirror
    return Path(folder).expanduser().absolute()


def _addresses(source: Source) -> Iterator[tuple[Source, str, str]]:
    """Each version of the file, each of its addresses, and the one to ask, which may be a mirror's."""
    if not isinstance(mirror := _mirror(), Path):
        for version in source, *source.twins:
            for url in version.url, *version.fallbacks:
                path = quote(relative_path(url).as_posix(), safe="/:")
                yield version, url, f"{mirror}/{path}" if mirror else url


def _find_local(source: Source, failures: dict[str, str]) -> Path | None:
    mirror = _mirror()

    def places(version: Source) -> list[Path]:
        urls = (version.url, *version.fallbacks)
        mirrored = [mirror / relative_path(url) for url in urls] if isinstance(mirror, Path) else []
        return [cache_path(version), *mirrored]

    for version in source, *source.twins:
        # A user may save a twin under the first address, where only its checksum can vouch for it.
        for path in dict.fromkeys(places(version) + (places(source) if version.sha256 else [])):
            try:
                if path.is_file():
                    verify(version, path, path)
                    return path
                if version is source and path != cache_path(source):
                    raise Unavailable("not in the GLOVE_MIRROR folder")
            except Unavailable as failure:
                failures.setdefault(str(path), str(failure))
    return None


def _reasons(source: Source, failures: dict[str, str]) -> str:
    return "; ".join(why if place == source.url else f"{place}: {why}" for place, why in failures.items())


def _download(source: Source, failures: dict[str, str], long_run: bool) -> Path | None:
    requests, parts = {}, []
    for number, (version, url, address) in enumerate(_addresses(source)):
        parts.append(beside(cache_path(source), f"part{number or ''}"))
        requests[address] = partial(_complete, version, url, address, parts[-1])
    if requests:
        say(f"downloading {source.url}" + (f"\nTerms: {source.terms}" if source.terms else ""))
    given_up = refusal(source.url) if long_run else None
    if path := first_to_work(requests, failures, parts=parts, given_up=given_up):
        for leftover in filter(None, [*parts, given_up]):
            leftover.unlink(missing_ok=True)
    return path


def _complete(source: Source, url: str, address: str, part: Path) -> Path:
    target = cache_path(source)
    while True:
        with connection(url):
            resumed = length(part) > 0
            transfer(url, address, part, source.size)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            verify(source, part, target)
            return target
        except Unavailable:
            part.unlink()
            if not resumed:  # otherwise the older bytes may be to blame
                raise


def _unpack(source: Source, long_run: bool) -> Path | None:
    """Take a file from its repository's archive, and return its path, or None if the archive fails."""
    if not source.bundled:
        return None
    (archive, name), target = in_archive(source), cache_path(source)
    if archive in _unusable_archives:
        return None
    with lock(cache_path(archive)):
        if not cache_path(archive).exists():
            # GitHub may pack one commit in other bytes, so an earlier archive's checksum does not bind it.
            beside(cache_path(archive), "receipt").unlink(missing_ok=True)
        packed = cached(archive) or _download(archive, {}, long_run)
    part = beside(target, "unpacked")
    try:
        if not packed:
            _unusable_archives.add(archive)
            return None
        with zipfile.ZipFile(packed) as files:
            # The top folder is named after the repository, which may have been renamed.
            top = files.namelist()[0].partition("/")[0]
            with files.open(f"{top}/{name}") as member, part.open("wb") as file:
                shutil.copyfileobj(member, file)
        verify(source, part, target)
    except (zipfile.BadZipFile, zlib.error, LookupError, Unavailable) as failure:
        say(f"{packed} does not give {name} ({failure})")
        part.unlink(missing_ok=True)
        return None
    return target
