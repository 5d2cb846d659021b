"""A vocabulary, and Stanford's file of one: a word and its count on each line."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .files.output import write_text
from .files.store import Store, StoreWriter


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A word's id is its place in `words`."""

    words: list[str]
    counts: np.ndarray

    def __len__(self) -> int:
        return len(self.words)


def write_vocabulary(vocabulary: Vocabulary, path: Path) -> None:
    rows = zip(vocabulary.words, vocabulary.counts.tolist(), strict=True)
    write_text(path, "".join(f"{word} {count}\n" for word, count in rows))


def store_vocabulary(writer: StoreWriter, vocabulary: Vocabulary) -> None:
    writer.append_words("words", vocabulary.words)
    writer.append("word counts", vocabulary.counts.astype(np.int64))


def stored_vocabulary(store: Store) -> Vocabulary:
    words = store.read_words("words")
    store.expect("word counts", "<i8", len(words))
    return Vocabulary(words, store.read("word counts"))
