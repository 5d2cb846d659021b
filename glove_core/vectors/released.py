"""Vectors that their makers have published."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import GloveError
from ..files.download import Source, fetch


@dataclass(frozen=True)
class Released:
    source: Source
    member: str | None
    label: str
    dim: int
    words: int
    tokens: int
    paper_row: str | None
    credit: str
    terms: str

    @property
    def size(self) -> int:
        """The size of its download, or an estimate where that is not published."""
        return self.source.size or self.words * self.dim * 9 // 2


_STANFORD = ("Pennington, Socher and Manning (2014)", "PDDL 1.0")
_STANFORD_2024 = ("Carlson, Bauer and Manning (2025)", "PDDL 1.0")
_HUGGING_FACE = "https://huggingface.co/stanfordnlp/glove/resolve/main"
_GLOVE_6B = Source(
    "https://nlp.stanford.edu/data/glove.6B.zip",
    "617afb2fe6cbd085c235baf7a465b96f4112bd7f7ccb2b2cbd649fed9cbcf2fb",
    862182613,
    twins=(
        Source(
            f"{_HUGGING_FACE}/glove.6B.zip",
            "6471382cdd837544bf3ac72497a38715e845897d265b2b424b4761832009c837",
            862182753,
        ),
    ),
)
_GLOVE_42B = Source(
    "https://nlp.stanford.edu/data/glove.42B.300d.zip",
    "03d5d7fa28e58762ace4b85fb71fe86a345ef0b5ff39f5390c14869da0fc1970",
    1877800501,
    twins=(Source(f"{_HUGGING_FACE}/glove.42B.300d.zip"),),
)
_GOOGLE_NEWS = Source(
    "https://github.com/RaRe-Technologies/gensim-data/releases/download/"
    "word2vec-google-news-300/word2vec-google-news-300.gz",
    size=1743563840,
)
_PINNED_2024 = {
    "wikigiga.50d": ("afa5e258ee38272db6394547c4b075ecbb7b2164e98542c8d1237b6029b35a65", 301036094)
}


def _of_2024(corpus: str, dim: int, words: int, tokens: int) -> Released:
    """The entry of a set from 2024, whose zip holds one file."""
    address = f"https://nlp.stanford.edu/data/wordvecs/glove.2024.{corpus}.{dim}d.zip"
    source = Source(address, *_PINNED_2024.get(f"{corpus}.{dim}d", (None, None)))
    return Released(source, None, "GloVe 2024, released", dim, words, tokens, None, *_STANFORD_2024)


RELEASED = {
    **{
        f"glove.6B.{dim}d": Released(
            _GLOVE_6B, f"glove.6B.{dim}d.txt", "GloVe, released", dim, 400_000, 6 * 10**9, "GloVe", *_STANFORD
        )
        for dim in (50, 100, 200, 300)
    },
    "glove.42B.300d": Released(
        _GLOVE_42B, "glove.42B.300d.txt", "GloVe, released", 300, 1_900_000, 42 * 10**9, "GloVe", *_STANFORD
    ),
    **{
        f"glove.2024.wikigiga.{dim}d": _of_2024("wikigiga", dim, 1_291_147, 11_900_000_000)
        for dim in (50, 100, 200, 300)
    },
    "glove.2024.dolma.300d": _of_2024("dolma", 300, 1_200_000, 220 * 10**9),
    "word2vec-google-news-300": Released(
        _GOOGLE_NEWS,
        None,
        "CBOW*, released",
        300,
        3_000_000,
        100 * 10**9,
        "CBOW*",
        "Mikolov, Sutskever, Chen, Corrado and Dean (2013)",
        "not stated by this distributor",
    ),
}


def find_vectors(name: str | Path, member: str | None) -> tuple[Path, str | None]:
    """A file and its member to read: those given, or else those of the released set of that name."""
    if str(name) == "-" or Path(name).exists():
        return Path(name), member
    if (released := RELEASED.get(str(name))) is None:
        remedy = f"Check the path, or name a released set: {', '.join(RELEASED)}."
        raise GloveError("there is no such file", remedy, path=name)
    return fetch(released.source), released.member
