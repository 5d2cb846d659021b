"""GloVe in plain NumPy, one cell at a time, to read beside the paper (Pennington, Socher and Manning, 2014).

It minimises the paper's equation 8, over the non-zero cells of the co-occurrence matrix X:

    J = sum of f(X[i, j]) * (w[i] . w~[j] + b[i] + b~[j] - log X[i, j])^2

kernel.py is the fast version, and the tests hold it to this one. docs/model.md explains the update rules.
"""

from collections.abc import Iterable

import numpy as np

from ..settings import TrainSettings


def weighting(x: float, x_max: float, alpha: float) -> float:
    """f, of equation 9. Rare pairs are noisy and count for little, and frequent ones do not dominate."""
    return (x / x_max) ** alpha if x < x_max else 1.0


class AdaGrad:
    """An array of parameters, each of which slows down as its past steps add up."""

    def __init__(self, start: np.ndarray) -> None:
        self.values = np.array(start, np.float64)
        self.squares = np.ones_like(self.values)

    def descend(self, row: int, gradient: np.ndarray | float, eta: float) -> None:
        # Unlike the textbook, Stanford's code adds up steps and not gradients, and only after using the sum.
        step = eta * gradient
        self.values[row] -= step / np.sqrt(self.squares[row])
        self.squares[row] += step**2


class ReferenceGlove:
    """The update rules 2014, which is the paper's, and 2020."""

    def __init__(self, start: np.ndarray, settings: TrainSettings) -> None:
        """`start` has a row of w, b, w~ and b~ for each word. Training draws them evenly from ±0.5 / dim."""
        self.settings, dim = settings, settings.dim
        self.w, self.b = AdaGrad(start[:, :dim]), AdaGrad(start[:, dim])
        self.w_tilde, self.b_tilde = AdaGrad(start[:, dim + 1 : -1]), AdaGrad(start[:, -1])

    def iterate(self, cells: Iterable[tuple[int, int, float]]) -> float:
        """Train on each (i, j, X[i, j]) in turn, and return their mean cost. Any random order will do."""
        return float(np.mean([self.update(i, j, x) for i, j, x in cells]))

    def update(self, i: int, j: int, x: float) -> float:
        """Take one step down half of this cell's term in J, and return that half as it was before."""
        settings = self.settings
        w, w_tilde = self.w.values[i], self.w_tilde.values[j]
        target = np.log(1 + x) if settings.target == "log1p" else np.log(x)
        error = w @ w_tilde + self.b.values[i] + self.b_tilde.values[j] - target
        f = weighting(x, settings.x_max, settings.alpha)

        w_gradient, w_tilde_gradient, bias_gradient = f * error * w_tilde, f * error * w, f * error
        bias_eta = settings.eta
        if settings.update_rule == "2020":
            w_gradient, w_tilde_gradient = w_gradient.clip(-100, 100), w_tilde_gradient.clip(-100, 100)
            bias_eta = 1.0

        self.w.descend(i, w_gradient, settings.eta)
        self.w_tilde.descend(j, w_tilde_gradient, settings.eta)
        self.b.descend(i, bias_gradient, bias_eta)
        self.b_tilde.descend(j, bias_gradient, bias_eta)
        return f * error**2 / 2

    def parameters(self) -> np.ndarray:
        """Rows like those of `start`. The paper's word vectors are w + w~."""
        return np.column_stack([self.w.values, self.b.values, self.w_tilde.values, self.b_tilde.values])
