"""From shards to one encoded corpus: choose the vocabulary, and renumber every token by it."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path

import numpy as np

from .. import tokens
from ..errors import GloveError, warn
from ..files.output import scratch_folder
from ..files.store import write_store
from ..limits import MAX_TOKEN_BYTES, MAX_VOCABULARY
from ..machine.parallel import ordered_map
from ..machine.resources import spare_memory
from ..tokens import LINE_END, Tokens
from ..vocabulary import Vocabulary, store_vocabulary
from .line_selection import select_lines
from .shards import LARGEST_TABLE_BYTES, LEAST_TABLE_BYTES, Segment, open_segments, renumber
from .word_table import BYTES_PER_WORD, UNKNOWN, WordTable

_NEARLY = 0.99
_BYTES_PER_VOCABULARY_WORD = 320  # as Python objects, while they are sorted and stored


def merge_shards(
    shards: Sequence[Path],
    output: Path,
    *,
    min_count: int = 5,
    max_vocab: int | None = None,
    vocabulary: Vocabulary | None = None,
    limits: Mapping[int, int] | None = None,
    drop_repeated_lines: bool = False,
    memory: int | None = None,
) -> Tokens:
    """Join the shards in order. A given `vocabulary` is used whole, in its own order.

    `limits` gives, for a shard's index, the most tokens to take from there to the end.
    """
    opened = [open_segments(shard) for shard in shards]
    if cut := sum(segments[0].store.meta["cut"] for segments in opened):
        warn(f"{cut:,} over-long tokens were cut to {MAX_TOKEN_BYTES} bytes")
    segments = [segment for segments in opened for segment in segments]
    by_segment = {sum(map(len, opened[:shard])): most for shard, most in (limits or {}).items()}
    with scratch_folder(output) as folder:
        if limits or drop_repeated_lines:
            segments = select_lines(segments, folder, by_segment, drop_repeated_lines, memory)
        sizes = [int(segment.counts().sum()) for segment in segments]
        if not sum(sizes):
            raise GloveError("the corpus has no tokens", "Give files that hold text.")
        words = vocabulary.words if vocabulary else _choose_words(segments, min_count, max_vocab, memory)
        meta: dict[str, object] = {"total": sum(sizes)}
        # Once one limit is reached, the later ones lack text for that reason alone.
        taken = [(sum(sizes[first:]), most) for first, most in sorted(by_segment.items())]
        if short := list(takewhile(lambda each: each[0] < each[1] * _NEARLY, taken)):
            meta["short"] = short
        _write_tokens(segments, words, meta, output)
    return Tokens(output)


def _choose_words(
    segments: Sequence[Segment], min_count: int, max_vocab: int | None, memory: int | None
) -> list[str]:
    """The words of the vocabulary, by falling count and then by their bytes."""
    sizes = np.array([segment.size for segment in segments])
    one_segment = int((sizes @ [32, 6]).max())
    spare = spare_memory(memory, one_segment + LEAST_TABLE_BYTES, "choosing the vocabulary") - one_segment
    # Where the distinct words may not fit in memory, each pass totals one share of them.
    shares = 1 + int((sizes @ [BYTES_PER_WORD, 3]).sum()) // min(spare // 2, LARGEST_TABLE_BYTES)
    words, totals = list[bytes](), np.zeros(0, np.int64)
    highest = 0
    for share in range(shares):
        spellings, counts = _total_counts(segments, (share, shares))
        highest = max(highest, int(counts.max(initial=0)))
        least = min_count
        if max_vocab and len(counts) > max_vocab:
            least = max(least, int(np.partition(counts, -max_vocab)[-max_vocab]))
        chosen = np.flatnonzero(counts >= least)
        spare_memory(memory, len(chosen) * _BYTES_PER_VOCABULARY_WORD, "the vocabulary")
        ends = np.flatnonzero(spellings == ord(" "))
        starts, text = np.concatenate([[0], ends[:-1] + 1]), spellings.tobytes()
        places = zip(starts[chosen].tolist(), ends[chosen].tolist(), strict=True)
        words += [text[start:end] for start, end in places]
        totals = np.append(totals, counts[chosen])
        order = np.array(sorted(range(len(words)), key=words.__getitem__), np.int64)
        order = order[np.argsort(-totals[order], kind="stable")][: max_vocab or MAX_VOCABULARY + 1]
        words, totals = [words[index] for index in order.tolist()], totals[order]
    if not words:
        raise GloveError(
            f"no word occurs {min_count} times (the most frequent occurs {highest})",
            "Lower the minimum count, or use more text.",
        )
    if len(words) > MAX_VOCABULARY:
        raise GloveError(f"there are over {MAX_VOCABULARY:,} words", "Raise the minimum count.")
    return [word.decode() for word in words]


def _total_counts(segments: Sequence[Segment], share: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    if len(segments) == 1 and share == (0, 1):
        return np.frombuffer(segments[0].spellings(), np.uint8), segments[0].counts()
    table, counts = WordTable(), np.zeros(0, np.int64)
    for segment in segments:
        ids = table.encode(segment.spellings(), share=share)
        known = ids != UNKNOWN
        counts = np.pad(counts, (0, len(table) - len(counts)))
        counts[ids[known]] += segment.counts()[known]
    return table.spellings(), counts


def _write_tokens(
    segments: Sequence[Segment], words: list[str], meta: dict[str, object], output: Path
) -> None:
    table = WordTable()
    table.encode(" ".join(words).encode())
    counts = np.zeros(len(words), np.int64)
    previous = LINE_END

    def renumbered(final_ids: np.ndarray, ids: np.ndarray) -> np.ndarray:
        nonlocal previous
        kept, previous = renumber(ids, final_ids, previous)
        return ids[:kept]

    with write_store(output, tokens.KIND, tokens.VERSION) as writer:
        for segment in segments:
            final_ids = table.encode(segment.spellings(), add=False)
            known = final_ids != UNKNOWN
            counts[final_ids[known]] += segment.counts()[known]
            for ids in ordered_map(partial(renumbered, final_ids), segment.chunks(), threads=1, ahead=2):
                writer.append("ids", ids)
        if not counts.any():
            raise GloveError(
                "no word of the vocabulary occurs in the corpus",
                "Check that both have the same tokeniser and letter case.",
            )
        store_vocabulary(writer, Vocabulary(words, counts))
        writer.meta.update(meta, kept=int(counts.sum()))
