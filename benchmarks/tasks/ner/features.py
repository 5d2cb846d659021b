"""What the tagger sees of a token: discrete features after Stanford NER's, and a window of word vectors."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

_NEARBY_WORDS = 4
_AFFIX_LENGTHS = range(2, 7)
_DIGIT = re.compile(r"\d")


def discrete_features(tokens: Sequence[str]) -> list[list[str]]:
    """The names of the features that each token has."""
    words = ["<s>", *(_DIGIT.sub("0", token) for token in tokens), "</s>"]
    shapes = ["<s>", *map(_shape, words[1:-1]), "</s>"]
    features = []
    for i in range(1, len(words) - 1):
        before, word, after = words[i - 1 : i + 2]
        shape_before, shape, shape_after = shapes[i - 1 : i + 2]
        names = [
            *_spelling_features(word),
            f"w-={before}",
            f"w+={after}",
            f"w-w={before} {word}",
            f"ww+={word} {after}",
            f"s-={shape_before}",
            f"s+={shape_after}",
            f"s-s={shape_before} {shape}",
            f"ss+={shape} {shape_after}",
            f"s-ss+={shape_before} {shape} {shape_after}",
            f"w-s={before} {shape}",
            f"sw+={shape} {after}",
            *(f"left={other}" for other in words[max(1, i - _NEARBY_WORDS) : i]),
            *(f"right={other}" for other in words[i + 1 : min(len(words) - 1, i + 1 + _NEARBY_WORDS)]),
        ]
        features.append(names)
    return features


@lru_cache(1 << 16)
def _spelling_features(word: str) -> tuple[str, ...]:
    lengths = [length for length in _AFFIX_LENGTHS if length <= len(word)]
    return (
        "bias",
        f"w={word}",
        f"lower={word.lower()}",
        f"s={_shape(word)}",
        *(f"prefix={word[:length]}" for length in lengths),
        *(f"suffix={word[-length:]}" for length in lengths),
    )


@lru_cache(1 << 16)
def _shape(word: str) -> str:
    """The kinds of character, with runs cut to two: "McDonald's" is "XxXxx'x"."""
    kinds = ("X" if c.isupper() else "x" if c.isalpha() else c for c in word)
    return "".join(kind * min(2, len(list(run))) for kind, run in groupby(kinds))
