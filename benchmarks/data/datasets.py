"""A built-in evaluation set. Each task lists its own."""

from dataclasses import dataclass, replace
from pathlib import Path

from glove_core.files.download import Source
from glove_core.files.repositories import bundle

NO_LICENCE = "No licence stated; cite the paper and do not redistribute"


@dataclass(frozen=True)
class Dataset:
    label: str
    credit: str
    terms: str
    restricted: bool = False  # its terms are shown when it is downloaded
    encoding: str = "utf-8"
    sources: tuple[Source, ...] = ()


def with_sources(files: Path, datasets: dict[str, Dataset]) -> dict[str, Dataset]:
    """The sets, each with its rows of the table `files`: an address, a checksum, a size and fallbacks."""
    rows = [line.split("\t") for line in files.read_text("utf-8").splitlines()]

    def sources(name: str, dataset: Dataset) -> tuple[Source, ...]:
        terms = dataset.terms if dataset.restricted else None
        found = [
            Source(url, sha256, int(size), () if fallbacks == "-" else tuple(fallbacks.split()), terms)
            for owner, sha256, size, url, fallbacks in rows
            if owner == name
        ]
        return tuple(bundle(found))

    return {name: replace(dataset, sources=sources(name, dataset)) for name, dataset in datasets.items()}
