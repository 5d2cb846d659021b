"""Read an NER set from a file or a folder, whichever format it has."""

import re
from collections.abc import Iterator
from pathlib import Path

from glove_core.errors import GloveError, warn
from glove_core.text.streams import read_lines
from glove_core.text.tables import FileOptions, without_markdown

from .columns import read_columns
from .entities import Sentence
from .ldc import read_ace, read_muc

_APF = re.compile(r"<source_file\b")
_MUC = re.compile(r"(?i)<ENAMEX\s")
_DOCUMENTATION = re.compile(r"(?i)(readme|licen[cs]e).*|.*\.(dtd|md|pdf|html?)")


def read_sentences(path: Path, options: FileOptions | None = None) -> list[Sentence]:
    sentences = _read_folder(path, options) if path.is_dir() else _read_file(path, options)
    if not any(sentence.entities for sentence in sentences):
        raise GloveError("no entity is marked here", "Name the annotated file or its folder.", path=path)
    return sentences


def _read_file(path: Path, options: FileOptions | None) -> list[Sentence]:
    encoding = options.encoding if options else None
    lines = list(read_lines(path, encoding))
    text = "\n".join(lines)
    if _APF.search(text):
        return read_ace(text, path, encoding)
    if _MUC.search(text):
        return read_muc(text, path)
    if path.suffix == ".sgm":
        raise GloveError(
            "this SGML marks no entities", "For ACE, name the folder or the APF file.", path=path
        )
    return read_columns(without_markdown(lines), path, options)


def _read_folder(folder: Path, options: FileOptions | None) -> list[Sentence]:
    encoding = options.encoding if options else None
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not _DOCUMENTATION.fullmatch(path.name)
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    if annotations := [path for path in files if path.suffix == ".xml" and _holds(path, _APF, encoding)]:
        files = annotations
    elif keys := [path for path in files if _holds(path, _MUC, encoding)]:
        if len(keys) < len(files):
            warn(f"skipped {len(files) - len(keys)} file(s) with no ENAMEX tags", path=folder)
        files = keys
    return [sentence for sentences in _read_once(files, options) for sentence in sentences]


def _read_once(files: list[Path], options: FileOptions | None) -> Iterator[list[Sentence]]:
    """Each file's sentences, without those of its copies in other subfolders."""
    originals: dict[tuple[str, str], tuple[Path, list[Sentence]]] = {}
    for path in files:
        sentences = _read_file(path, options)
        # What is taken of an ACE document depends on its annotation, and its name is enough to know it by.
        text = "" if path.suffix == ".xml" else "".join(token for one in sentences for token in one.tokens)
        original, of_original = originals.setdefault((path.name, text), (path, sentences))
        if original == path:
            yield sentences
        elif sentences != of_original:
            cause = f"{original} has the same text with other annotation"
            raise GloveError(cause, "Keep one of the two in the folder.", path=path)


def _holds(path: Path, marker: re.Pattern[str], encoding: str | None) -> bool:
    return any(marker.search(line + "\n") for line in read_lines(path, encoding))
