"""Scoring vectors on analogy and similarity sets."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from glove_core.errors import GloveError
from glove_core.machine.resources import usable_threads
from glove_core.vectors.vectors import Vectors

from ..coverage import warn_if_few_known
from ..scores import COMPARED_BY, MAIN_PROTOCOL, Score, Task
from ..statistics import digest
from .answers import HEADLINES, AnalogyAnswers, Answers, SimilarityAnswers, write_answers
from .lexicon import Lexicon, rows_in_vocabulary
from .pairs import Pairs
from .protocols import ALTERNATIVES, Protocol, protocol
from .questions import Questions
from .sets import Items, read_set

_COMMON = "common"
_BATCH_PAIRS = 10_000


def evaluate_words(
    vectors: Vectors,
    *,
    model: str,
    analogy: Mapping[str, Path | Items],
    similarity: Mapping[str, Path | Items],
    vocabulary: Sequence[str] | None = None,
    sensitivity: bool = False,
    common: Collection[str] | None = None,
    threads: int | None = None,
    answers_path: Path | None = None,
) -> list[Score]:
    """A study's scores: by the paper's protocol, and for similarity by plain cosine too.

    Items and candidates come from `vocabulary`. `sensitivity` adds a row for each set under each other
    protocol, and `common` adds rows for the items made of its words. `answers_path` keeps the answers.
    """
    given: dict[Task, Mapping[str, Path | Items]] = {"analogy": analogy, "similarity": similarity}
    sets = {
        task: {name: read_set(task, [one]) if isinstance(one, Path) else one for name, one in named.items()}
        for task, named in given.items()
    }
    others: Mapping[Task, Sequence[str]] = {"analogy": (), "similarity": ("cosine",)}
    protocols = {
        task: [protocol(name, task) for name in (MAIN_PROTOCOL, *names)]
        for task, names in (ALTERNATIVES if sensitivity else others).items()
    }
    answers = answer_items(vectors, sets, protocols, vocabulary=vocabulary, threads=threads)
    if common is not None:
        shared = Lexicon(Vectors(list(common), np.empty((len(common), 0))), "lower")
        for one in answers.copy():
            if one.protocol.name == COMPARED_BY[one.task]:
                known = one.known & (shared.find(sets[one.task][one.dataset].words) >= 0).all(axis=1)
                answers.append(replace(one, known=known, protocol=replace(one.protocol, name=_COMMON)))
    if answers_path:
        write_answers(answers, answers_path)
    return score_answers(answers, model)


def score_answers(answers: Iterable[Answers], model: str, main: str = MAIN_PROTOCOL) -> list[Score]:
    """Every subset by the `main` protocol, and one row for each set by the others."""
    scores = []
    for one in answers:
        name = one.protocol.name
        subsets = None if name == main else HEADLINES if name == _COMMON else ["all"]
        scores += one.scores(model, subsets=subsets, paired=name in (main, _COMMON, "cosine", "3cosmul"))
    return scores


def answer_items(
    vectors: Vectors,
    sets: Mapping[Task, Mapping[str, Items]],
    protocols: Mapping[Task, Sequence[Protocol]],
    *,
    vocabulary: Sequence[str] | None = None,
    threads: int | None = None,
) -> list[Answers]:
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
    answers: list[Answers] = []
    for task, named in sets.items():
        for name, items in named.items():
            asked = list(dict.fromkeys(word for item in items.words for word in item[:3]))
            warn_if_few_known(name, asked, lexicon.find([tuple(asked)])[0] >= 0, vectors.words)
            if isinstance(items, Questions):
                answers += _answer_questions(
                    lexicon, name, items, protocols[task], rows, usable_threads(threads)
                )
            else:
                answers += _answer_pairs(lexicon, name, items, protocols[task])
    return answers


def _answer_questions(
    lexicon: Lexicon,
    name: str,
    questions: Questions,
    protocols: Sequence[Protocol],
    original_rows: np.ndarray,
    threads: int,
) -> Iterable[AnalogyAnswers]:
    from .search import best_answers

    rows = lexicon.find(questions.words)
    # Questions with several right answers can be asked if any is known, and so if the most frequent one is.
    choices = {words for words in questions.answers if len(words) > 1}
    known_choices = {words: {*lexicon.find([words])[0].tolist()} - {-1} for words in choices}
    accepted = {at: known_choices[words] for at, words in enumerate(questions.answers) if len(words) > 1}
    for at, choice in accepted.items():
        rows[at, 3] = min(choice, default=-1)
    askable = (rows >= 0).all(axis=1)
    # Counting unknown words as wrong changes no answer, so it needs no search of its own.
    searches = {one: _search_of(one) for one in protocols}
    distinct = list(dict.fromkeys(searches.values()))
    found = dict(zip(distinct, best_answers(lexicon, rows[askable, :3], distinct, threads), strict=True))

    pairs = _numbered_pairs(questions)
    categories = _numbered(questions.categories)
    lowered = ([word.lower() for word in words] for words in questions.words)
    items = digest(zip(lowered, categories.tolist(), strict=True))
    for one in protocols:
        candidates, known = _coverage(lexicon, rows, one)
        guesses = np.full(len(rows), -1)
        guesses[askable] = found[searches[one]]
        answered = known & (guesses >= 0)
        spellings = lexicon.first_spelling[guesses]
        right = spellings == rows[:, 3]
        for at, choice in accepted.items():
            right[at] = spellings[at] in choice
        yield AnalogyAnswers(
            name,
            items,
            one,
            candidates,
            known,
            guesses=np.where(answered, original_rows[guesses], -1).astype(np.int32),
            right=answered & right,
            pairs=pairs,
            categories=categories,
            category_names=list(dict.fromkeys(questions.categories)),
        )


def _numbered_pairs(questions: Questions) -> np.ndarray:
    """A number for each question's two word pairs, whatever the order and case of their words."""
    words = _numbered(word.lower() for question in questions.words for word in question).reshape(-1, 2)
    keys = words.min(axis=1).astype(np.int64) * (words.max() + 1) + words.max(axis=1)
    _, firsts, pairs = np.unique(keys, return_index=True, return_inverse=True)
    # In the order of their first use, which decides the weights that the bootstrap gives them.
    return firsts.argsort().argsort().astype(np.int32)[pairs].reshape(-1, 2)


def _answer_pairs(
    lexicon: Lexicon, name: str, pairs: Pairs, protocols: Sequence[Protocol]
) -> Iterable[SimilarityAnswers]:
    rows = lexicon.find(pairs.words)
    items = digest(zip((" ".join(pair).lower() for pair in pairs.words), pairs.scores.tolist(), strict=True))
    for one in protocols:
        candidates, known = _coverage(lexicon, rows, one)
        similarities = np.zeros(len(rows))
        for batch in np.array_split(np.flatnonzero(known), len(rows) // _BATCH_PAIRS + 1):
            similarities[batch] = _similarities(lexicon, rows[batch], one)
        yield SimilarityAnswers(name, items, one, candidates, known, pairs.scores, similarities)


def _similarities(lexicon: Lexicon, rows: np.ndarray, protocol: Protocol) -> np.ndarray | list[float]:
    if protocol.name == "gensim":
        # Its own function, since its rounding decides the order of the pairs that repeat one word.
        from gensim.matutils import unitvec

        return [np.dot(unitvec(lexicon.matrix[a]), unitvec(lexicon.matrix[b])) for a, b in rows]
    if protocol.normalisation == "none":
        return np.einsum("ij,ij->i", *(lexicon.matrix[side] for side in rows.T), dtype=float)
    by_columns = protocol.normalisation == "columns"
    left, right = (lexicon.unit_rows(side, by_columns=by_columns, dtype=float) for side in rows.T)
    # Rounded, so that words paired with themselves tie at 1.
    return np.einsum("ij,ij->i", left, right).round(12)


def _coverage(lexicon: Lexicon, rows: np.ndarray, protocol: Protocol) -> tuple[int, np.ndarray]:
    """How many words the protocol allows, and which items are made of them."""
    candidates = len(lexicon.matrix[: protocol.top])
    return candidates, (rows.min(axis=1) >= 0) & (rows.max(axis=1) < candidates)


def _search_of(protocol: Protocol) -> Protocol:
    return protocol if protocol.name == "gensim" else replace(protocol, name="", unknown="dropped")


def _numbered(values: Iterable[object]) -> np.ndarray:
    numbers: dict[object, int] = {}
    return np.fromiter((numbers.setdefault(value, len(numbers)) for value in values), np.int32)
