"""The result of training."""

from dataclasses import dataclass

import numpy as np

from ..limits import check_choice
from ..settings import TrainerSettings, VectorKind, Whitening
from ..vectors.vectors import Vectors
from ..vectors.whitening import whiten
from ..vocabulary import Vocabulary
from .parameters import CONTEXT, VALUES, WORD, Parameters


@dataclass(frozen=True, eq=False)
class Model:
    """W, W~ and their biases, with a row for each of `words`, and how training went."""

    settings: TrainerSettings
    _vocabulary: Vocabulary
    _parameters: Parameters
    # The mean during each pass: of f(X) error^2 / 2, as Stanford has it, or of word2vec's loss.
    costs: list[float]
    seconds: float
    cpu_seconds: float
    _whitening: Whitening

    def __repr__(self) -> str:
        size = f"{len(self.words):,} words, {self.settings.dim} dimensions"
        return f"<Model: {size}, iteration {self.iteration}>"

    @property
    def words(self) -> list[str]:
        return self._vocabulary.words

    @property
    def iteration(self) -> int:
        return len(self.costs)

    @property
    def word_bias(self) -> np.ndarray:
        return self._parameters.biases(WORD)

    @property
    def context_bias(self) -> np.ndarray:
        return self._parameters.biases(CONTEXT)

    def vectors(self, kind: VectorKind | None = None) -> Vectors:
        """W + W~ ("sum"), W ("word"), W~ ("context"), or "all": w, b, w~ and b~ side by side.

        GloVe gives the sum by default, and word2vec gives W. A kind that is named is whitened only if
        `whiten` was given, and "all" never is.
        """
        power = self._whitening.usual if kind is None else self._whitening.named
        kind = self.settings.usual_vectors if kind is None else kind
        check_choice("the kind of vectors", kind, VectorKind)
        dim = self.settings.dim
        matrix = np.empty((len(self.words), 2 * dim + 2 if kind == "all" else dim), np.float32)
        for ids in self._parameters.batches():
            word, context = (self._parameters.get(side, VALUES, ids) for side in (WORD, CONTEXT))
            match kind:
                case "sum":
                    matrix[ids] = (word + context)[:, :dim]
                case "word":
                    matrix[ids] = word[:, :dim]
                case "context":
                    matrix[ids] = context[:, :dim]
                case "all":
                    matrix[ids] = np.hstack([word, context])
        counts = self._vocabulary.counts  # zeros where they are unknown
        if kind != "all":
            whiten(matrix, counts, power)
        return Vectors(self.words, matrix, counts=counts if counts.any() else None)
