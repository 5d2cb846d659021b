"""Matching a text's tokens with vectors that were trained elsewhere, and may spell words otherwise."""

import re
from collections import Counter

from ..errors import GloveError
from ..text.decoding import lower_case, normalize
from .vectors import Vectors

_TAGGED = re.compile(r"(.+?)([_|#/]+[A-Z]+|[-_][nvjar])")  # a part of speech, as in dog_NOUN or dog-n
_LEAST_SHARE = 0.1
_REMEDY = "Give a `tokenizer` that spells words as the vectors do, or use other vectors."


def cased_spellings(vectors: Vectors) -> dict[str, str]:
    """For the lower case of each word that has capitals, its most frequent spelling."""
    spellings = dict[str, str]()
    for word in vectors:
        if (lower := lower_case(word)) != word:
            spellings.setdefault(normalize(lower), word)
    return spellings


def find_row(token: str, vectors: Vectors, spellings: dict[str, str] | None) -> int | None:
    """The row of a token as written. With `spellings`, failing that, in lower case and then in any."""
    candidates = [token]
    if spellings is not None:
        lower = normalize(lower_case(token))
        candidates += [lower, spellings.get(lower, lower)]
    return next((vectors.index(word) for word in candidates if word in vectors), None)


def check_overlap(tokens: Counter[str], vectors: Vectors, spellings: dict[str, str] | None) -> None:
    """Refuses vectors that would leave the texts with little but zeros."""
    # Nearly all vectors know a comma or a year, so those show nothing.
    spelt = Counter({token: count for token, count in tokens.items() if any(map(str.isalpha, token))})
    words = spelt or tokens
    if not words:
        return
    known = {word for word in words if find_row(word, vectors, spellings) is not None}
    found = sum(words[word] for word in known)
    unknown = Counter({word: count for word, count in words.items() if word not in known})
    cause = f"the vectors know {found:,} of the {words.total():,} words in the texts"

    tagged = {lower_case(match[1]): match[0] for match in map(_TAGGED.fullmatch, vectors) if match}
    untagged = [word for word, _ in unknown.most_common() if lower_case(word) in tagged]
    if sum(unknown[word] for word in untagged) > found:
        example = f"they have {tagged[lower_case(untagged[0])]!r} where the texts have {untagged[0]!r}"
        raise GloveError(f"{cause}: {example}", _REMEDY)
    # A few chosen words may rightly cover little of a text, but then the text has many of them.
    if found < _LEAST_SHARE * words.total() and len(known) < _LEAST_SHARE * max(len(vectors), 1):
        missing = [word for word, _ in unknown.most_common(3)]
        raise GloveError(f"{cause}: they have words such as {vectors.words[:3]}, and lack {missing}", _REMEDY)
