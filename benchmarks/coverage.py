"""A warning when vectors know few of a test set's words, which usually means that a file was misread."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress, takewhile

import numpy as np

from glove_core.errors import warn

_SHOWN = 5
_SAMPLE = 5000


def warn_if_few_known(
    name: str, words: Sequence[str], known: np.ndarray, vocabulary: Sequence[str], few: float = 0.25
) -> None:
    if (share := known.mean()) < few:
        mismatch = describe_mismatch(list(compress(words, ~known)), vocabulary)
        warn(f"the vectors know only {share:.0%} of the words of {name}. {mismatch}")


def describe_mismatch(unknown: Sequence[str], vocabulary: Sequence[str]) -> str:
    """Some words from each side, and the cause if one shows."""
    distinct = list(dict.fromkeys(unknown))
    cause = next(_causes(distinct[:_SAMPLE], vocabulary), "")
    # The commonest words of a large vocabulary are punctuation.
    known = vocabulary[100:105] or vocabulary
    return f"They lack {_quoted(distinct)}, and have {_quoted(known)}. {cause}".strip()


def _causes(unknown: list[str], vocabulary: Sequence[str]) -> Iterator[str]:
    """Each cause that accounts for most of the unknown words."""
    folded = {word.lower() for word in vocabulary}
    lowered = [word.lower() for word in unknown]

    def found(words: list[str], among: set[str]) -> bool:
        return 2 * sum(word in among for word in words) > len(words)

    if found(lowered, folded):
        yield "Their letter case differs."
    for affix, bare in _without_affix(lowered):
        if found(bare, folded):
            yield f"The set's words carry {affix!r}, and the vectors' do not."
    for affix, bare in _without_affix([*folded]):
        if found(lowered, {*bare}):
            yield f"The vectors' words carry {affix!r}, and the set's do not."
    if found([*map(_mended, unknown)], folded) or found(lowered, {*map(_mended, vocabulary)}):
        yield "One side is UTF-8 that was once read as Windows-1252."
    if (ours := _script(unknown)) and (theirs := _script(vocabulary[:_SAMPLE])) and ours != theirs:
        yield f"The set is in {ours} letters and the vectors in {theirs}. Check the language and --encoding."


def _without_affix(words: list[str]) -> Iterator[tuple[str, list[str]]]:
    """A prefix or a suffix that they all have, such as "en:"."""
    if len(words) < 2:
        return
    for step in (1, -1):
        turned = [word[::step] for word in words]
        if size := len([*takewhile(lambda letters: len({*letters}) == 1, zip(*turned, strict=False))]):
            yield turned[0][:size][::step], [word[size:][::step] for word in turned]


def _mended(word: str) -> str:
    with suppress(UnicodeError):
        word = word.encode("cp1252").decode()
    return word.lower()


def _script(words: Sequence[str]) -> str | None:
    letters = (letter for word in words for letter in word[:3] if letter.isalpha())
    scripts = Counter(unicodedata.name(letter, "unnamed").split()[0] for letter in letters)
    return next(
        (name.title() for name, count in scripts.most_common(1) if count > 0.8 * scripts.total()), None
    )


def _quoted(words: Sequence[str]) -> str:
    return ", ".join(repr(word[:30]) for word in words[:_SHOWN])
