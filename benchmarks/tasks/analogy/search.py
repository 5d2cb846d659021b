"""The best answer to each analogy question, over any number of candidates in bounded memory.

Thousands of questions are made of a few hundred words. So one matrix product gives those words' cosines to a
block of candidates, and every question and protocol then combines three rows of it while they are in cache.
That product is exact, so a near tie falls the same way under every BLAS and on every processor.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from glove_core.machine.kernel_cache import compiled
from glove_core.progress import progress
from glove_core.vectors.vectors import lengths

from ...evaluation.lexicon import Lexicon
from ...evaluation.protocols import Protocol

_BLOCK = 256
_STRETCH = 64 * _BLOCK  # candidates for each thread between two reports of progress
_MOST_QUESTIONS, _MOST_WORDS = 100_000, 4096  # in one batch
_EPSILON = np.float32(0.001)  # Levy and Goldberg's, for 3CosMul
_GENSIM_GUESSES = 5
# Products of multiples of this, and their sums up to 8, fit a float64. So no order of adding them rounds.
_GRID = 2.0**-25


def best_answers(
    lexicon: Lexicon, asked: np.ndarray, protocols: Sequence[Protocol], threads: int
) -> list[np.ndarray]:
    """For each protocol, the row that best answers each (a, b, c) of `asked`, or -1. Ties go to the first."""
    size = len(lexicon.matrix)
    end = max(min(protocol.top or size, size) for protocol in protocols)
    batches = _batches(asked)
    with threadpool_limits(1), progress("analogies", len(batches) * end) as advance:
        answers = [_search(lexicon, batch, protocols, end, threads, advance) for batch in batches]
    return list(np.concatenate(answers, axis=1))


def _batches(asked: np.ndarray) -> list[np.ndarray]:
    """The questions in runs so small that each thread's cosines and leaders take a few megabytes."""
    if len(asked) <= _MOST_QUESTIONS and len(np.unique(asked)) <= _MOST_WORDS:
        return [asked]
    return [batch for half in np.array_split(asked, 2) for batch in _batches(half)]


def _search(
    lexicon: Lexicon,
    asked: np.ndarray,
    protocols: Sequence[Protocol],
    end: int,
    threads: int,
    advance: Callable[[int], None],
) -> np.ndarray:
    """Each protocol's answers to one batch of questions, from among the first `end` words."""
    words, places = np.unique(asked, return_inverse=True)
    places = places.reshape(asked.shape)
    first_spelling, size = lexicon.first_spelling, len(lexicon.matrix)
    scalings = {protocol.normalisation == "columns" for protocol in protocols}
    units = {by_columns: _unit_rows(lexicon, words, by_columns) for by_columns in scalings}
    word_lengths = lengths(lexicon.matrix[words]).astype(np.float32)[:, None]
    nobody = np.full_like(asked, -1)
    # Each thread keeps its own leaders. A block's scores do not depend on which thread takes it.
    scores = np.full((threads, len(protocols), len(asked)), -np.inf, np.float32)
    leaders = np.full(scores.shape, -1, np.int64)

    def scan(begin: int, stop: int, thread: int) -> None:
        for start in range(begin + thread * _BLOCK, stop, threads * _BLOCK):
            block = slice(start, start + _BLOCK)
            cosines = {
                by_columns: (unit @ _unit_rows(lexicon, block, by_columns).T).astype(np.float32)
                for by_columns, unit in units.items()
            }
            for index, protocol in enumerate(protocols):
                if (protocol.top or size) <= start:
                    continue
                table = cosines[protocol.normalisation == "columns"]
                if multiply := protocol.objective == "3cosmul":
                    table = (table + 1) / 2
                elif protocol.normalisation == "none":
                    table = table * word_lengths
                barred = asked if protocol.question_words == "barred" else nobody
                candidates = first_spelling[: protocol.top][block]
                best = scores[thread, index], leaders[thread, index]
                _challenge(table, places, multiply, barred, candidates, start, *best)

    with ThreadPoolExecutor(threads) as pool:
        for begin in range(0, end, threads * _STRETCH):
            stop = min(begin + threads * _STRETCH, end)
            list(pool.map(partial(scan, begin, stop), range(threads)))
            advance(stop - begin)
    best = scores.max(axis=0)
    answers = np.where(scores == best, leaders, size).min(axis=0)
    for index, protocol in enumerate(protocols):
        if protocol.name == "gensim":
            _give_up_like_gensim(lexicon, asked, protocol.top, best[index], answers[index])
    return answers


def _unit_rows(lexicon: Lexicon, rows: np.ndarray | slice, by_columns: bool) -> np.ndarray:
    """Some vectors at unit length, rounded to the grid."""
    units = lexicon.unit_rows(rows, by_columns=by_columns)
    return (np.rint(units / _GRID) * _GRID).astype(float)


def _give_up_like_gensim(
    lexicon: Lexicon, asked: np.ndarray, top: int | None, best: np.ndarray, answers: np.ndarray
) -> None:
    """Answer with the fifth best word where the best five all respell the question's, as gensim does."""
    respellings: dict[int, list[int]] = {}
    firsts = lexicon.first_spelling[:top]
    for row in np.flatnonzero(firsts != np.arange(len(firsts))):
        respellings.setdefault(int(firsts[row]), []).append(int(row))
    for index, question in enumerate(asked.tolist()):
        rivals = [row for word in set(question) for row in respellings.get(word, ())]
        if len(rivals) >= _GENSIM_GUESSES:
            a, b, c, *others = _unit_rows(lexicon, np.array(question + rivals), by_columns=False)
            scores = np.array(others) @ (b - a + c)
            last = np.argsort(-scores, kind="stable")[_GENSIM_GUESSES - 1]
            if scores[last] > best[index]:
                answers[index] = rivals[last]


@compiled(error_model="numpy")
def _challenge(
    table: np.ndarray,
    places: np.ndarray,
    multiply: bool,
    barred: np.ndarray,
    candidates: np.ndarray,
    start: int,
    scores: np.ndarray,
    leaders: np.ndarray,
) -> None:
    """Let a block of candidates, which starts at row `start`, challenge each question's leader."""
    for question in range(len(places)):
        a, b, c = places[question, 0], places[question, 1], places[question, 2]
        best, beaten = scores[question], False
        # Few blocks hold a new leader, and this test for one compiles to vector instructions.
        if multiply:
            for at in range(len(candidates)):
                beaten |= table[b, at] * table[c, at] / (table[a, at] + _EPSILON) > best
        else:
            for at in range(len(candidates)):
                beaten |= table[b, at] - table[a, at] + table[c, at] > best
        if not beaten:
            continue
        for at in range(len(candidates)):
            if multiply:
                score = table[b, at] * table[c, at] / (table[a, at] + _EPSILON)
            else:
                score = table[b, at] - table[a, at] + table[c, at]
            if score > best:
                word = candidates[at]
                if (
                    word != barred[question, 0]
                    and word != barred[question, 1]
                    and word != barred[question, 2]
                ):
                    best, leaders[question] = score, start + at
        scores[question] = best
