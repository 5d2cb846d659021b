"""A set of labelled texts, in its parts for training, for development and for the test."""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from glove_core.errors import GloveError, warn
from glove_core.text.tables import FileOptions

from ...evaluation.text_sets import Value, read_items

_LABEL = Value(
    "label",
    ("label", "class", "category", "target", "sentiment", "topic"),
    lambda cells: 2 * len({*cells}) <= max(len(cells), 4),
    lambda cell, others: cell in others,
)
_PARTS = {"train": "train(ing)?", "dev": "dev(elopment)?|val(id(ation)?)?", "test": "test"}


class Labelled(NamedTuple):
    text: str
    label: str


class Splits(NamedTuple):
    train: list[Labelled]
    dev: list[Labelled]
    test: list[Labelled]


def read_splits(paths: Sequence[Path], options: FileOptions | None) -> Splits:
    """From a file for each part, a folder of those, or one file. Missing parts come out of the first."""
    files = _by_part(sorted(paths[0].iterdir()) if paths[0].is_dir() else paths, paths[0])
    parts = {
        part: [Labelled(item.texts[0], _label(item.value)) for item in read_items(path, options, 1, _LABEL)]
        for part, path in files.items()
    }
    for part, one_in in ("test", 5), ("dev", 10):
        if part not in parts:
            parts["train"], parts[part] = _held_out(parts["train"], part, one_in)
    labels = {each.label for each in parts["train"]}
    if len(labels) < 2 or not all(parts.values()):
        cause = "there are too few texts or labels to train a classifier and to test it"
        raise GloveError(cause, "Give more texts, with two labels or more.", path=paths[0])
    for part in "dev", "test":
        path, own = files.get(part, files["train"]), {each.label for each in parts[part]}
        if own.isdisjoint(labels):
            cause = f"none of its labels, such as {min(own)[:40]!r}, is in the training set"
            raise GloveError(cause, "Write the labels alike in every part.", path=path)
        if untaught := own - labels:
            warn(
                f"no training text has the label {min(untaught)[:40]!r}, so its texts count as wrong",
                path=path,
            )
    return Splits(**parts)


def _label(typed: str) -> str:
    """One spelling for "spam", "Spam" and "spam."."""
    return unicodedata.normalize("NFKC", typed).casefold().removesuffix(".")


def _by_part(files: Sequence[Path], place: Path) -> dict[str, Path]:
    if files == [place]:
        return {"train": place}
    visible = [file for file in files if not file.name.startswith(".")]
    found = {
        part: [file for file in visible if re.search(rf"(?<![a-z])({names})(?![a-z])", file.name.lower())]
        for part, names in _PARTS.items()
    }
    if not found["train"] or any(named[1:] for named in found.values()):
        cause = "a folder needs one file with train in its name, and may have one with dev and one with test"
        raise GloveError(cause, "Rename or remove files, or name one file.", path=place)
    return {part: named[0] for part, named in found.items() if named}


def _held_out(texts: list[Labelled], part: str, one_in: int) -> tuple[list[Labelled], list[Labelled]]:
    """Those that stay, and those that go. A text's hash decides, so that its copies go with it."""
    goes = [zlib.crc32(f"{part} {each.text}".encode()) % one_in == 0 for each in texts]
    pairs = list(zip(texts, goes, strict=True))
    return [each for each, gone in pairs if not gone], [each for each, gone in pairs if gone]
