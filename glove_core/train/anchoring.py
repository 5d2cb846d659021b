"""Starting GloVe from given vectors, and holding words near them as Mittens does (Dingwall and Potts, 2018).

Mittens adds anchor * |w + w~ - r|^2 for each word that starts at r. A word's two rows lie in tiles that may
train at the same time, so each row is pulled toward a target of its own: where it was when the iteration
began, less half of the error there. The pulls then have Mittens' gradient, and no thread reads another's
rows.
"""

import zlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import float32

from ..errors import GloveError
from ..machine.kernel_cache import compiled
from ..progress import say
from ..vectors.vectors import Vectors
from .parameters import ACCUMULATORS, CONTEXT, VALUES, WORD, Parameters


@dataclass(frozen=True)
class Start:
    vectors: Vectors
    anchor: float

    def identity(self, words: list[str]) -> dict[str, list[float]]:
        """What a checkpoint knows these vectors and the anchor by."""
        return {"init": [zlib.crc32(self.vectors.lookup(words)[0].data)], "anchor": [self.anchor]}


class Pull(NamedTuple):
    """The anchor's pull, as the kernel takes it. With no slots, it does nothing."""

    slots: np.ndarray  # of the known words, in order
    targets: np.ndarray  # by side and known word
    parameters: np.ndarray
    first: int  # the lane of a row's first weight
    squares: tuple[int, int]  # that of its accumulator, and 1 if each weight has its own
    strength: np.float32  # of one tile's pull, before the accumulator slows it


class Anchoring:
    """Moves the known words to their start at once, and gives the pull that holds them there."""

    def __init__(self, parameters: Parameters, words: list[str], start: Start | None) -> None:
        self._parameters, dim = parameters, parameters.layout.dim
        self._anchor = start.anchor if start else 0
        self._slots, self._rows = np.zeros(0, np.int64), np.zeros((0, dim), np.float32)
        if not start:
            return
        matrix, known = start.vectors.lookup(words)
        if not known.any():
            remedy = "Check their language, and the tokeniser and letter case."
            raise GloveError("the starting vectors have no word of the corpus", remedy)
        say(
            f"{known.sum():,} words start from the given vectors, and {(~known).sum():,} are new. "
            f"The {len(start.vectors) - known.sum():,} that only those vectors have are left out."
        )
        slot_of_word = parameters.tiling.slot_of_word
        ids = np.flatnonzero(known)[np.argsort(slot_of_word[known])]
        rows = matrix[ids]
        # The usual random values keep the two sides apart, and cancel in their sum.
        word, context = (parameters.get(side, VALUES, ids) for side in (WORD, CONTEXT))
        word[:, :dim], context[:, :dim] = rows / 2 + word[:, :dim], rows / 2 - word[:, :dim]
        parameters.put(WORD, VALUES, ids, word)
        parameters.put(CONTEXT, VALUES, ids, context)
        if start.anchor:
            self._slots, self._rows = slot_of_word[ids].astype(np.int64), rows

    def pull(self, eta: float) -> Pull:
        """The pull of the coming iteration, in which each row is in as many tiles as there are blocks."""
        parameters, layout = self._parameters, self._parameters.layout
        weights = layout.weights(VALUES)
        targets = np.ascontiguousarray(parameters.array[:, self._slots, weights])
        targets -= (targets.sum(axis=0) - self._rows) / 2
        if layout.per_weight:
            squares = layout.weights(ACCUMULATORS).start, 1
        else:
            squares = layout.bias(WORD, ACCUMULATORS), 0
        strength = np.float32(min(2 * self._anchor * eta / parameters.tiling.blocks, 1e20))
        return Pull(self._slots, targets, parameters.array, weights.start, squares, strength)


@compiled(error_model="numpy")
def pull_block(pull: Pull, side: int, first_slot: int, rows: int) -> None:
    """An implicit step at AdaGrad's rate, which cannot overshoot however strong the anchor is."""
    start, stop = np.searchsorted(pull.slots, first_slot), np.searchsorted(pull.slots, first_slot + rows)
    for known in range(start, stop):
        row, target = pull.parameters[side, pull.slots[known]], pull.targets[side, known]
        weights, squares = row[pull.first : pull.first + len(target)], row[pull.squares[0] :]
        for lane in range(len(target)):
            share = pull.strength / np.sqrt(squares[lane * pull.squares[1]])
            weights[lane] = target[lane] + (weights[lane] - target[lane]) / (float32(1) + share)
