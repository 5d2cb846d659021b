"""Scoring vectors on analogy and similarity sets."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from glove_core.errors import GloveError
from glove_core.machine.resources import usable_threads
from glove_core.vectors.vectors import Vectors

from ..coverage import warn_if_few_known
from ..scores import ALL_PAIRS, COMMON_PROTOCOL, MAIN_PROTOCOL, Score
from ..tasks.analogy.questions import Questions
from ..tasks.analogy.scoring import answer_questions
from ..tasks.registry import TASKS
from ..tasks.similarity.pairs import Pairs
from ..tasks.similarity.scoring import answer_pairs
from .answers import write_answers
from .lexicon import Lexicon, rows_in_vocabulary
from .protocols import Protocol, protocol
from .set_answers import SetAnswers

Items = Questions | Pairs
WordSets = Mapping[str, Mapping[str, Items]]  # by task, and then by name

# The report tests differences by these too.
_PAIRED_PROTOCOLS = (COMMON_PROTOCOL, "cosine", "3cosmul", ALL_PAIRS)


def evaluate_words(
    vectors: Vectors,
    sets: WordSets,
    *,
    model: str,
    vocabulary: Sequence[str] | None = None,
    with_queries: Vectors | None = None,
    sensitivity: bool = False,
    common: Collection[str] | None = None,
    threads: int | None = None,
    answers_path: Path | None = None,
) -> list[Score]:
    """A study's scores: by the paper's protocol, and for similarity by plain cosine too.

    Items and candidates come from `vocabulary`. `sensitivity` adds a row for each set under each other
    protocol, and `common` adds rows for the items made of its words. `answers_path` keeps the answers.
    `with_queries` has further words, which count where every item is scored.
    """
    protocols = {task: _protocols(task, sensitivity) for task in sets}
    answers = answer_items(vectors, sets, protocols, vocabulary=vocabulary, threads=threads)
    if with_queries:
        on_all = {task: [one for one in own if one.unknown == "wrong"] for task, own in protocols.items()}
        asked = {task: named for task, named in sets.items() if on_all[task]}
        answers = [one for one in answers if one.protocol.unknown != "wrong"]
        answers += answer_items(with_queries, asked, on_all, threads=threads)
    if common is not None:
        shared = Lexicon(Vectors(list(common), np.empty((len(common), 0))), "lower")
        for one in answers.copy():
            if one.protocol.name == TASKS[one.task].metric.protocol:
                known = one.known & (shared.find(sets[one.task][one.dataset].words) >= 0).all(axis=1)
                answers.append(
                    replace(one, known=known, protocol=replace(one.protocol, name=COMMON_PROTOCOL))
                )
    if answers_path:
        write_answers(answers, answers_path)
    return score_answers(answers, model)


def cosine_scores(vectors: Vectors, sets: WordSets, *, model: str, threads: int | None = None) -> list[Score]:
    """One score for each set, by plain cosine."""
    protocols = {task: [protocol("cosine", task)] for task in sets}
    answers = answer_items(vectors, sets, protocols, threads=threads)
    return [score for one in answers for score in one.scores(model, subsets=["all"], paired=False)]


def without(items: Items, others: Iterable[Items]) -> Items:
    """`items`, less those that ask what one of `others` asks, whatever its answer there."""
    taken = {asked for other in others for asked in other.asked()}
    return items.only([asked not in taken for asked in items.asked()])


def _protocols(task: str, sensitivity: bool) -> list[Protocol]:
    metric = TASKS[task].metric
    others = metric.alternatives if sensitivity else [metric.protocol]
    if sensitivity and task == "similarity":
        others = [*others, ALL_PAIRS]
    return [protocol(name, task) for name in dict.fromkeys([MAIN_PROTOCOL, *others])]


def score_answers(answers: Iterable[SetAnswers], model: str, main: str = MAIN_PROTOCOL) -> list[Score]:
    """Every subset by the `main` protocol, and one row for each set by the others."""
    scores = []
    for one in answers:
        name = one.protocol.name
        if name == main:
            scores += one.scores(model)
        else:
            subsets = one.headlines if name == COMMON_PROTOCOL else ["all"]
            scores += one.scores(model, subsets=subsets, paired=name in _PAIRED_PROTOCOLS)
    return scores


def answer_items(
    vectors: Vectors,
    sets: WordSets,
    protocols: Mapping[str, Sequence[Protocol]],
    *,
    vocabulary: Sequence[str] | None = None,
    threads: int | None = None,
) -> list[SetAnswers]:
    """The answers to each set's items under each of its task's protocols, which must share one case rule."""
    if not sets:
        return []
    rows = np.arange(len(vectors))
    if vocabulary is not None and vectors.words != list(vocabulary):
        rows = rows_in_vocabulary(vectors, vocabulary)
        if len(rows) == 0:
            raise GloveError("the vectors have no word of the study's vocabulary", "Check their language.")
        vectors = Vectors([vectors.words[row] for row in rows], vectors.matrix[rows])
    (case,) = {one.case for of_task in protocols.values() for one in of_task}
    lexicon = Lexicon(vectors, case)
    answers: list[SetAnswers] = []
    for task, named in sets.items():
        for name, items in named.items():
            asked = list(dict.fromkeys(word for item in items.words for word in item[:3]))
            warn_if_few_known(name, asked, lexicon.find([tuple(asked)])[0] >= 0, vectors.words)
            if isinstance(items, Questions):
                answers += answer_questions(
                    lexicon, name, items, protocols[task], rows, usable_threads(threads)
                )
            else:
                answers += answer_pairs(lexicon, name, items, protocols[task])
    return answers
