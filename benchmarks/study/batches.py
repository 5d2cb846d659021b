"""From a place that a study names to its files, and the batches in which jobs fetch them."""

import glob
import os
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

import glove_workflow
from glove_core.errors import GloveError
from glove_core.files.download import Source

from .. import paths
from ..data.checksums import short_hash
from ..data.sources import Origin, crawl_sample, local_checksums, public_name
from ..sections import Location
from .file.schema import Crawl

_MAX_NAME_BYTES = 255


@dataclass(frozen=True, eq=False)
class Batch:
    """Files that one job fetches and lists. For a crawl, the one origin is its listing."""

    origins: list[Origin]
    size: int
    local: dict[Path, str]  # the checksums of those that are on this machine
    name: str = ""  # of an evaluation set
    crawl: Crawl | None = None
    span: tuple[int, int] = (0, 0)  # which files of the crawl's sample

    @classmethod
    def of(cls, files: list[tuple[Origin, int]], name: str = "") -> "Batch":
        origins = [file for file, _ in files]
        return cls(origins, sum(size for _, size in files), local_checksums(origins), name)

    @classmethod
    def of_crawl(cls, listing: Origin, crawl: Crawl, span: tuple[int, int]) -> "Batch":
        start, stop = span
        local = crawl_sample(listing, stop, crawl.seed)[start:] if isinstance(listing, Path) else []
        return cls([listing], crawl.file_size * (stop - start), local_checksums(local), "", crawl, span)

    @property
    def names(self) -> list[tuple[str, str | None]]:
        """Each file's public name, and its checksum if the study pins one."""
        return [(public_name(origin), getattr(origin, "sha256", None)) for origin in self.origins]

    @property
    def local_hash(self) -> str:
        return short_hash(*self.local.values())

    @cached_property
    def key(self) -> str:
        """The same on every machine, wherever the files lie."""
        sample = (self.crawl.seed, self.span) if self.crawl else None
        return short_hash(self.names, self.local_hash, self.name, sample)

    def listing(self, study: str) -> Path:
        return Path(paths.LISTING.format(study=study, key=self.key))

    @property
    def downloads(self) -> list[Source]:
        return [origin for origin in self.origins if isinstance(origin, Source)]


def resolve(location: Location, folder: Path, *, keep_folder: bool = False) -> list[Origin]:
    """The files that `location` names, without any network. Paths start here, or else at `folder`."""
    from glove_core.text.corpus import expand_inputs

    scheme, _, rest = location.at.partition(":")
    if any(len(name.encode()) > _MAX_NAME_BYTES for name in location.at.partition("?")[0].split("/")):
        raise GloveError(f"{location.at[:60]}... is too long for a file's name", "Name a path or an address.")
    if scheme in ("http", "https"):
        fallbacks = tuple(location.fallbacks)
        return [Source(location.at, location.sha256, location.size, fallbacks, location.terms)]
    if scheme == "list":
        return [*_listed(rest)]
    expanded = os.path.expanduser(location.at)  # noqa: PTH111 (Path would raise on an unknown user)
    path = _packaged(rest) if scheme == "package" else Path(expanded)
    if not _matches(path) and _matches(folder / path):
        path = folder / path
    if location.at == "-":
        raise GloveError("a study cannot read standard input", "Name a file.")
    return [path] if keep_folder and path.is_dir() else [*expand_inputs([path])]


def _matches(path: Path) -> bool:
    return os.path.lexists(path) or any(glob.iglob(str(path), recursive=True))  # noqa: PTH207


def _packaged(text: str) -> Path:
    package, _, inner = text.partition("/")
    spec = find_spec(package) if package.isidentifier() and package != "__main__" else None
    if spec is None or spec.origin is None:
        raise GloveError(f"the package {package!r} is not installed", "Install it, or name a path.")
    return Path(spec.origin).parent / inner


def _listed(text: str) -> list[Source]:
    """NAME or NAME/GLOB in workflow/addresses. A base address is followed by paths, sizes and SHA-256s."""
    name, _, pattern = text.partition("/")
    lists = {path.stem: path for path in Path(glove_workflow.__file__).with_name("addresses").glob("*.tsv")}
    sources, base = [], ""
    for line in lists[name].read_text("utf-8").splitlines() if name in lists else []:
        path, *facts = line.split("\t")
        if not facts:
            base = path
        elif fnmatchcase(path, pattern or "*"):
            sources.append(Source(base + quote(path), facts[1], int(facts[0])))
    if not sources:
        raise GloveError(f"list:{text} names no files", f"The lists are {', '.join(sorted(lists))}.")
    return sources
