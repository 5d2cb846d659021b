"""A model's answer to each item of a set. Every score and interval follows from these alone."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from glove_core.files.store import Store, write_store

from ..scores import BATS_TYPES, Score, Task
from ..statistics import Estimate, PairBootstrap, digest, positions_of_each, spearman
from .protocols import Protocol

KIND, _VERSION = "answers", 1
HEADLINES = ("all", "semantic", "syntactic", *BATS_TYPES.values())
_BATS_RELATION = re.compile(r"([IDEL])\d\d \[.*\]")
_SYNTACTIC = re.compile(r"gram\d*(?:[-_ ]|$)")


@dataclass(frozen=True)
class _Answers:
    task: ClassVar[Task]
    dataset: str
    items: str  # a digest of the whole set
    protocol: Protocol
    candidates: int
    known: np.ndarray  # whether the model has all of an item's words

    @property
    def scored(self) -> np.ndarray:
        return self.known | (self.protocol.unknown == "wrong")

    def subsets(self) -> dict[str, np.ndarray]:
        """The positions of each subset's items."""
        return {"all": np.arange(len(self.known))}

    def estimates(self, scored: np.ndarray) -> dict[str, Estimate]:
        """Each subset's score on the given items."""
        raise NotImplementedError

    def scores(self, model: str, *, subsets: Sequence[str] | None = None, paired: bool = True) -> list[Score]:
        """A row for each subset, or for those named. With `paired`, headline rows carry their replicates."""
        protocol, scored, analogy = self.protocol, self.scored, self.task == "analogy"
        estimates = self.estimates(scored)
        return [
            Score(
                model=model,
                task=self.task,
                dataset=self.dataset,
                subset=subset,
                scored=int(scored[members].sum()),
                total=len(members),
                protocol=protocol.name,
                normalisation=protocol.normalisation,
                case=protocol.case,
                unknown=protocol.unknown,
                objective=protocol.objective if analogy else None,
                question_words=protocol.question_words if analogy else None,
                candidates=self.candidates,
                **estimates[subset].fields(
                    self._digest_of_scored(members) if paired and subset in HEADLINES else None
                ),
            )
            for subset, members in self.subsets().items()
            if subsets is None or subset in subsets
        ]

    def _digest_of_scored(self, members: np.ndarray) -> str:
        chosen = np.zeros_like(self.known)
        chosen[members] = self.scored[members]
        return digest([self.items, np.packbits(chosen).tobytes().hex()])


@dataclass(frozen=True)
class AnalogyAnswers(_Answers):
    task = "analogy"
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


@dataclass(frozen=True)
class SimilarityAnswers(_Answers):
    task = "similarity"
    human: np.ndarray
    similarities: np.ndarray  # 0 for a pair with an unknown word

    def estimates(self, scored: np.ndarray) -> dict[str, Estimate]:
        return {"all": spearman(self.human[scored], self.similarities[scored])}


Answers = AnalogyAnswers | SimilarityAnswers
_FLAGS = ("known", "right")


def write_answers(answers: Sequence[Answers], path: Path) -> None:
    with write_store(path, KIND, _VERSION) as store:
        store.meta["sets"] = []
        for index, one in enumerate(answers):
            arrays = {name: value for name, value in vars(one).items() if isinstance(value, np.ndarray)}
            for name, array in arrays.items():
                store.append(f"{index}/{name}", array.astype(np.uint8) if name in _FLAGS else array)
            fields = {name: value for name, value in vars(one).items() if name not in arrays}
            fields["protocol"] = asdict(one.protocol)
            store.meta["sets"].append({"task": one.task, "fields": fields, "arrays": list(arrays)})


def read_answers(path: Path) -> list[Answers]:
    store = Store(path, KIND, _VERSION)
    answers: list[Answers] = []
    for index, entry in enumerate(store.meta["sets"]):
        fields = entry["fields"] | {"protocol": Protocol(**entry["fields"]["protocol"])}
        for name in entry["arrays"]:
            array = store.read(f"{index}/{name}")
            fields[name] = array.astype(bool) if name in _FLAGS else array
        answers.append(
            AnalogyAnswers(**fields) if entry["task"] == "analogy" else SimilarityAnswers(**fields)
        )
    return answers
