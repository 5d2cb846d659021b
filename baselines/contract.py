"""What every baseline's vectors must satisfy before they are scored."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from glove_core.errors import GloveError, warn
from glove_core.vectors.vectors import Vectors


def check_vectors(vectors: Vectors, vocabulary: Sequence[str], dim: int, *, path: Path) -> Vectors:
    """The vectors of exactly the words of `vocabulary`, in its order. Says all that is wrong at once."""
    rows = {word: row for row, word in enumerate(vectors.words)}
    wanted = set(vocabulary)
    faults = []
    if vectors.dim != dim:
        faults.append(f"has {vectors.dim} dimensions, and the study asked for {dim}")
    if missing := [word for word in vocabulary if word not in rows]:
        faults.append(f"lacks {_some(missing)} of the shared vocabulary")
    if repeated := [word for word, count in Counter(vectors.words).items() if count > 1]:
        faults.append(f"has several vectors for {_some(repeated)}")
    if broken := [vectors.words[row] for row in np.flatnonzero(~np.isfinite(vectors.matrix).all(axis=1))]:
        faults.append(f"has NaN or infinite values for {_some(broken)}")
    elif len(vectors) > 1 and (vectors.matrix.min(axis=0) == vectors.matrix.max(axis=0)).all():
        faults.append("gives every word the same vector")
    if faults:
        raise GloveError(
            "the baseline's output " + "; it ".join(faults),
            f"Make its rule write {dim} finite numbers for each word of the vocabulary, with no "
            "minimum count or tokeniser of its own.",
            path=path,
        )

    if extra := [word for word in vectors.words if word not in wanted]:
        warn(f"left out {_some(extra)} that the shared vocabulary lacks", path=path)
    if vectors.words == list(vocabulary):
        return vectors
    return Vectors(vocabulary, vectors.matrix[[rows[word] for word in vocabulary]])


def _some(words: Sequence[str]) -> str:
    examples = ", ".join(repr(word[:40]) for word in words[:3]) + (", ..." if len(words) > 3 else "")
    noun = "word" if len(words) == 1 else "words"
    return f"{len(words):,} {noun} ({examples})"
