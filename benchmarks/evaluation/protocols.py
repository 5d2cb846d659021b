"""The choices that move a score: the paper's, gensim's, and each usual alternative on its own."""

from dataclasses import dataclass, replace
from typing import Literal

from ..scores import ALL_PAIRS, MAIN_PROTOCOL

ProtocolName = Literal[
    "paper", "gensim", "cosine", "columns", "raw", "unknown-wrong", "3cosmul", "question-words", "top-30000"
]


@dataclass(frozen=True)
class Protocol:
    name: str
    # "columns" scales each column to unit length and then each row. "none" takes the dot product for
    # similarity, and for analogies the cosine to an offset of unscaled vectors.
    normalisation: Literal["columns", "rows", "none"]
    case: Literal["lower", "upper", "exact"] = "lower"  # how items and the vocabulary are matched
    unknown: Literal["dropped", "wrong"] = "dropped"
    objective: Literal["3cosadd", "3cosmul"] = "3cosadd"
    question_words: Literal["barred", "allowed"] = "barred"
    top: int | None = None  # only this many words, from the top of the file, are known


_PAPER = {
    "analogy": Protocol(MAIN_PROTOCOL, "rows"),
    "similarity": Protocol(MAIN_PROTOCOL, "columns"),
}
_CHANGES: dict[str, dict] = {
    MAIN_PROTOCOL: {},
    "gensim": {"normalisation": "rows", "case": "upper", "top": 300_000},
    "cosine": {"normalisation": "rows"},
    "columns": {"normalisation": "columns"},
    "raw": {"normalisation": "none"},
    "unknown-wrong": {"unknown": "wrong"},
    ALL_PAIRS: {"normalisation": "rows", "unknown": "wrong"},
    "3cosmul": {"objective": "3cosmul"},
    "question-words": {"question_words": "allowed"},
    "top-30000": {"top": 30_000},
}


def protocol(name: str, task: str, *, keep_case: bool = False) -> Protocol:
    chosen = replace(_PAPER[task], name=name, **_CHANGES[name])
    return replace(chosen, case="exact") if keep_case else chosen
