"""From shards to one encoded corpus: choose the vocabulary, and renumber every token by it."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path

import numpy as np

from .. import tokens
from ..errors import GloveError, warn
from ..files.output import scratch_folder, write_text
from ..files.store import write_store
from ..limits import MAX_TOKEN_BYTES
from ..machine.parallel import ordered_map
from ..progress import note
from ..tokens import LINE_END, Tokens
from ..vocabulary import Vocabulary, store_vocabulary
from .line_selection import find_repeats, select_lines
from .shards import Segment, open_segments, renumber
from .word_choice import choose_words
from .word_table import UNKNOWN, WordTable

_NEARLY = 0.99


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
    checkpoints: Path | None = None,
) -> Tokens:
    """Join the shards in order. A given `vocabulary` is used whole, in its own order.

    `limits` gives, for a shard's index, the most tokens to take from there to the end. The folder
    `checkpoints`, which the caller deletes, keeps each finished step for a call after an interruption.
    """
    opened = [open_segments(shard) for shard in shards]
    if cut := sum(segments[0].store.meta["cut"] for segments in opened):
        warn(f"{cut:,} over-long tokens were cut to {MAX_TOKEN_BYTES} bytes")
    segments = [segment for segments in opened for segment in segments]
    by_segment = {sum(map(len, opened[:shard])): most for shard, most in (limits or {}).items()}
    run = [segment.checksums() for segment in segments], by_segment, drop_repeated_lines, min_count, max_vocab
    with scratch_folder(output) as scratch:
        steps = checkpoints / hashlib.sha256(repr(run).encode()).hexdigest()[:16] if checkpoints else scratch
        repeats, selected, chosen = steps / "repeats", steps / "selected", steps / "words"
        if drop_repeated_lines and _is_due(repeats):
            find_repeats(segments, repeats, scratch, memory)
        if limits or drop_repeated_lines:
            if _is_due(selected):
                bits = np.fromfile(repeats, np.uint8) if drop_repeated_lines else np.zeros(0, np.uint8)
                select_lines(segments, selected, by_segment, bits)
                del bits
            segments = open_segments(selected)
        sizes = [int(segment.counts().sum()) for segment in segments]
        if not sum(sizes):
            raise GloveError("the corpus has no tokens", "Give files that hold text.")
        if not vocabulary and _is_due(chosen):
            write_text(chosen, " ".join(choose_words(segments, min_count, max_vocab, scratch, memory)))
        words = vocabulary.words if vocabulary else chosen.read_bytes().decode().split(" ")
        meta: dict[str, object] = {"total": sum(sizes)}
        # Once one limit is reached, the later ones lack text for that reason alone.
        taken = [(sum(sizes[first:]), most) for first, most in sorted(by_segment.items())]
        if short := list(takewhile(lambda each: each[0] < each[1] * _NEARLY, taken)):
            meta["short"] = short
        _write_tokens(segments, words, meta, output)
    return Tokens(output)


def _is_due(step: Path) -> bool:
    note(f"{step.name}: {'kept from an earlier run' if step.exists() else 'starting'}")
    return not step.exists()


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
