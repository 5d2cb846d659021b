"""Choosing the vocabulary, from more distinct words than memory holds."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ..errors import GloveError
from ..limits import MAX_VOCABULARY
from ..machine.resources import spare_memory
from .shards import LEAST_TABLE_BYTES, Segment
from .shares import LARGEST_SHARE_BYTES, Shares, share_of
from .word_table import BYTES_PER_WORD, WordTable, word_hashes

_BYTES_PER_VOCABULARY_WORD = 320  # as Python objects, while they are sorted and stored


def choose_words(
    segments: Sequence[Segment], min_count: int, max_vocab: int | None, scratch: Path, memory: int | None
) -> list[str]:
    """The words of the vocabulary, by falling count and then by their bytes."""
    most, least, highest = max_vocab or MAX_VOCABULARY + 1, min_count, 0
    words, totals = list[bytes](), list[int]()
    for spellings, counts in _total_counts(segments, scratch, memory):
        highest = max(highest, int(counts.max(initial=0)))
        if len(counts) > most:
            least = max(least, int(np.partition(counts, -most)[-most]))
        chosen = np.flatnonzero(counts >= least)
        spare_memory(memory, len(chosen) * _BYTES_PER_VOCABULARY_WORD, "the vocabulary")
        edges, text = _word_edges(spellings), spellings.tobytes()
        places = zip(edges[chosen].tolist(), edges[chosen + 1].tolist(), strict=True)
        words += [text[start : end - 1] for start, end in places]
        totals += counts[chosen].tolist()
        if len(words) > most * 3 // 2:  # sorting after every share would take time for each
            words, totals = _most_frequent(words, totals, most)
            least = totals[-1]
    if not words:
        raise GloveError(
            f"no word occurs {min_count} times (the most frequent occurs {highest})",
            "Lower the minimum count, or use more text.",
        )
    words, _ = _most_frequent(words, totals, most)
    if len(words) > MAX_VOCABULARY:
        raise GloveError(f"there are over {MAX_VOCABULARY:,} words", "Raise the minimum count.")
    return [word.decode() for word in words]


def _most_frequent(words: list[bytes], totals: list[int], most: int) -> tuple[list[bytes], list[int]]:
    order = sorted(range(len(words)), key=words.__getitem__)
    order.sort(key=totals.__getitem__, reverse=True)  # which keeps the order of ties
    return [words[index] for index in order[:most]], [totals[index] for index in order[:most]]


def _total_counts(
    segments: Sequence[Segment], scratch: Path, memory: int | None
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The spellings of all distinct words and their counts, a share of them at a time."""
    if len(segments) == 1:
        yield np.frombuffer(segments[0].spellings(), np.uint8), segments[0].counts()
        return
    sizes = np.array([segment.size for segment in segments])
    one_segment = int((sizes @ [48, 8]).max())
    spare = spare_memory(memory, one_segment + LEAST_TABLE_BYTES, "choosing the vocabulary") - one_segment
    room = min(spare // 2, LARGEST_SHARE_BYTES)
    shares = 1 + int((sizes @ [BYTES_PER_WORD, 3]).sum()) // room
    spellings = Shares(scratch / "spellings", np.dtype(np.uint8), shares, room // 4)
    counts = Shares(scratch / "counts", np.dtype(np.int64), shares, room // 4)
    for segment in segments:
        text = segment.spellings()
        letters, share_of_word = np.frombuffer(text, np.uint8), share_of(word_hashes(text), shares)
        spellings.add(letters, np.repeat(share_of_word, np.diff(_word_edges(letters))))
        counts.add(segment.counts(), share_of_word)
    for share in range(shares):
        table = WordTable()
        ids = table.encode(spellings.take_whole(share).tobytes())
        totals = np.zeros(len(table), np.int64)
        np.add.at(totals, ids, counts.take_whole(share))
        yield table.spellings(), totals


def _word_edges(spellings: np.ndarray) -> np.ndarray:
    """Where each word starts, and where the last one's space ends."""
    return np.append(0, np.flatnonzero(spellings == ord(" ")) + 1)
