"""A model's answers to analogy questions, and its accuracy on each group of them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...evaluation.lexicon import Lexicon
from ...evaluation.protocols import Protocol
from ...evaluation.set_answers import SetAnswers
from ...statistics import Estimate, PairBootstrap, digest, positions_of_each
from .questions import Questions
from .task import BATS_TYPES

_BATS_RELATION = re.compile(r"([IDEL])\d\d \[.*\]")
_SYNTACTIC = re.compile(r"gram\d*(?:[-_ ]|$)")


@dataclass(frozen=True)
class AnalogyAnswers(SetAnswers):
    task = "analogy"
    headlines = ("all", "semantic", "syntactic", *BATS_TYPES.values())
    choices = (*SetAnswers.choices, "objective", "question_words")

    guesses: np.ndarray  # the row of the vectors that was given as the answer, or -1
    right: np.ndarray
    pairs: np.ndarray  # the numbers of the two word pairs in each question
    categories: np.ndarray
    category_names: list[str]

    def subsets(self) -> dict[str, np.ndarray]:
        members = positions_of_each(self.categories)
        return {name: np.concatenate([members[at] for at in group]) for name, group in self._groups().items()}

    def estimates(self, scored: np.ndarray) -> dict[str, Estimate]:
        groups = self._groups()
        estimates = PairBootstrap(self.pairs, self.categories).accuracy(
            self.right, scored, [*groups.values()]
        )
        return dict(zip(groups, estimates, strict=True))

    def _groups(self) -> dict[str, np.ndarray]:
        """The categories in each subset. In Google's set and its translations, "gram..." is syntactic."""
        names = self.category_names
        groups = {"all": np.arange(len(names))}
        syntactic = np.array([bool(_SYNTACTIC.match(name)) for name in names])
        if syntactic.any() and not syntactic.all():
            groups |= {"semantic": np.flatnonzero(~syntactic), "syntactic": np.flatnonzero(syntactic)}
        if all(map(_BATS_RELATION.fullmatch, names)):
            types = np.array([BATS_TYPES[name[0]] for name in names])
            groups |= {name: np.flatnonzero(types == name) for name in dict.fromkeys(types.tolist())}
        for category, name in enumerate(names):
            if name:
                groups[f"{name} (category)" if name in groups else name] = np.array([category])
        return groups


def answer_questions(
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
        candidates, known = lexicon.coverage(rows, one.top)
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


def _search_of(protocol: Protocol) -> Protocol:
    return protocol if protocol.name == "gensim" else replace(protocol, name="", unknown="dropped")


def _numbered(values: Iterable[object]) -> np.ndarray:
    numbers: dict[object, int] = {}
    return np.fromiter((numbers.setdefault(value, len(numbers)) for value in values), np.int32)
