"""From a document to its paragraphs, one to a line."""

from collections.abc import Iterable, Iterator

import regex

from .decoding import normalize

_LONGEST_PARAGRAPH = 1 << 20  # characters, so that a file with no empty line still streams
# A typesetter's hyphen stands between small letters. Any other, as in "New-York", belongs to the word.
_BROKEN_WORD = regex.compile(r"(?<=\p{Ll})[-\xad]\n(?=\p{Ll})|(?<=\w-)\n(?=\w)")


def paragraphs(document: str, unwrap: bool = False) -> bytes:
    # Composed only now, since a mark could have joined the end of a tag. Escapes can spell anything, too.
    lines = normalize(document).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    stripped = unwrapped(lines) if unwrap else map(str.strip, lines)
    return "".join([line + "\n" for line in stripped if line]).encode(errors="replace")


def unwrapped(lines: Iterable[str]) -> Iterator[str]:
    """Hard-wrapped lines, joined up to each empty one, with the words that a line's end broke made whole."""
    return (_BROKEN_WORD.sub("", "\n".join(group)).replace("\n", " ") for group in line_groups(lines))


def line_groups(lines: Iterable[str]) -> Iterator[list[str]]:
    """The lines up to each empty one."""
    waiting, size = list[str](), 0
    for line in map(str.strip, lines):
        if line:
            waiting.append(line)
            size += len(line)
        if waiting and (not line or size > _LONGEST_PARAGRAPH):
            yield waiting
            waiting, size = [], 0
    if waiting:
        yield waiting
