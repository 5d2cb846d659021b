"""A model's answer to each item of a set. Every score and interval follows from these alone."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..scores import Score
from ..statistics import Estimate, digest
from .protocols import Protocol


@dataclass(frozen=True)
class SetAnswers:
    task: ClassVar[str]
    headlines: ClassVar[tuple[str, ...]] = ("all",)  # the subsets that models are compared on
    choices: ClassVar[tuple[str, ...]] = ("normalisation", "case", "unknown")  # of a protocol, that apply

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

    def scores(
        self, model: str, *, subsets: Collection[str] | None = None, paired: bool = True
    ) -> list[Score]:
        """A row for each subset, or for those named. With `paired`, headline rows carry their replicates."""
        scored = self.scored
        estimates = self.estimates(scored)
        return [
            Score(
                model=model,
                task=self.task,
                dataset=self.dataset,
                subset=subset,
                scored=int(scored[members].sum()),
                total=len(members),
                protocol=self.protocol.name,
                **{choice: getattr(self.protocol, choice) for choice in self.choices},
                candidates=self.candidates,
                **estimates[subset].fields(
                    self._digest_of_scored(members) if paired and subset in self.headlines else None
                ),
            )
            for subset, members in self.subsets().items()
            if subsets is None or subset in subsets
        ]

    def _digest_of_scored(self, members: np.ndarray) -> str:
        chosen = np.zeros_like(self.known)
        chosen[members] = self.scored[members]
        return digest([self.items, np.packbits(chosen).tobytes().hex()])
