"""The files that a job reads from outside a study, and the listing in which `fetch` hands them on."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from glove_core.errors import GloveError
from glove_core.files.download import Source, fetch
from glove_core.files.output import write_text

from .checksums import checksums, sha256, short_hash

Origin = Path | Source
_SOURCE = TypeAdapter(Source)


@dataclass(frozen=True)
class Listing:
    origins: list[Origin]
    checksums: dict[str, str]  # by public name
    name: str = ""  # of an evaluation set
    local_hash: str | None = None  # of the local files, as the plan saw them

    @classmethod
    def fetch(cls, origins: list[Origin], name: str = "", local_hash: str | None = None) -> "Listing":
        local, found = local_checksums(origins), {}
        for origin in origins:
            if isinstance(origin, Path):
                found[public_name(origin)] = local[origin]
            else:
                path = fetch(origin, long_run=True)
                found[public_name(origin)] = (
                    sha256(path) if origin.twins or not origin.sha256 else origin.sha256
                )
        return cls(origins, found, name, local_hash)

    @classmethod
    def load(cls, path: Path) -> "Listing":
        """Reads a listing, and refuses it if its local files have changed since the run was planned."""
        stored = json.loads(path.read_bytes())
        listing = cls(**stored | {"origins": read_origins(stored["origins"])})
        local = local_checksums(listing.origins)
        if listing.local_hash not in (None, short_hash(*local.values())):
            cause = "this file, or another that is read with it, changed while the study was running"
            raise GloveError(cause, "Run the same command again.", path=next(iter(local)))
        return listing

    @staticmethod
    def move(path: Path, origins: list[Origin]) -> None:
        """Names other places for a stored listing's files."""
        stored = json.loads(path.read_bytes())
        if read_origins(stored["origins"]) != origins:
            write_text(path, json.dumps(stored | {"origins": list(map(_plain, origins))}))

    def save(self, path: Path) -> None:
        write_text(path, json.dumps(vars(self) | {"origins": list(map(_plain, self.origins))}))

    def paths(self) -> list[Path]:
        return [on_disk(origin) for origin in self.origins]


def local_checksums(origins: Iterable[Origin]) -> dict[Path, str]:
    return checksums(origin for origin in origins if isinstance(origin, Path))


def as_json(origin: Origin) -> str:
    return json.dumps(_plain(origin))


def read_origins(values: Iterable[Any]) -> list[Origin]:
    return [Path(value) if isinstance(value, str) else _SOURCE.validate_python(value) for value in values]


def _plain(origin: Origin) -> object:
    return str(origin) if isinstance(origin, Path) else {k: v for k, v in asdict(origin).items() if v}


def on_disk(origin: Origin, *, long_run: bool = False) -> Path:
    return origin if isinstance(origin, Path) else fetch(origin, long_run=long_run)


def public_name(origin: Origin) -> str:
    """What results may say of a file: its address, or its name without this machine's folders."""
    return origin.name if isinstance(origin, Path) else origin.url


def crawl_sample(listing: Origin, files: int, seed: int) -> list[Origin]:
    """A seeded sample of a crawl's WET files, taken from each segment in turn."""
    from glove_core.text.streams import read_lines

    def drawn(text: str) -> bytes:
        return hashlib.sha256(f"{seed} {text}".encode()).digest()

    segments: dict[str, list[str]] = defaultdict(list)
    for line in sorted(filter(None, map(str.strip, read_lines(on_disk(listing, long_run=True)))), key=drawn):
        segments[line.rpartition("/")[0]].append(line)
    chosen = list(filter(None, chain(*zip_longest(*segments.values()))))[:files]
    if not chosen:
        raise GloveError(
            "the crawl's listing names no files", "Give its wet.paths.gz.", path=on_disk(listing)
        )
    # The listing's paths start at the root of the crawl's site, or of a local copy of it.
    if isinstance(listing, Path):
        root = str(listing.absolute()).partition("crawl-data/")[0]
        return [Path(root, line) for line in chosen]
    root = "/".join(listing.url.split("/")[:3])
    return [Source(f"{root}/{line}", terms=listing.terms) for line in chosen]
