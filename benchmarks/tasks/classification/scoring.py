"""The accuracy of logistic regression on texts' mean vectors, with a penalty chosen on development texts."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from threadpoolctl import threadpool_limits

from glove_core.vectors.vectors import Vectors

from ...evaluation.text_vectors import CHOICES, mean_vectors
from ...scores import Score
from ...statistics import bootstrap, digest, wilson
from .splits import Splits

C_VALUES = 0.001, 0.01, 0.1, 1, 10  # the inverse of the L2 penalty, as scikit-learn has it


def score_splits(vectors: Vectors, model: str, name: str, splits: Splits) -> Score:
    means = [mean_vectors(vectors, [each.text for each in part], name) for part in splits]
    # One scale for all dimensions, so that neither a model's size nor its axes matter.
    centre = means[0].matrix.mean(axis=0)
    scale = (means[0].matrix - centre).std() or 1
    train, dev, test = ((each.matrix - centre) / scale for each in means)
    taught, dev_labels, test_labels = (np.array([each.label for each in part]) for part in splits)
    labels, gold = np.unique(taught, return_inverse=True)

    def predict(weights: np.ndarray, features: np.ndarray) -> np.ndarray:
        return labels[(features @ weights[:-1] + weights[-1]).argmax(axis=1)]

    with threadpool_limits(1):
        weights, fitted = np.zeros((vectors.dim + 1, len(labels))), {}
        for c in C_VALUES:
            weights = fitted[c] = _fit(train, gold, c, weights)
        best = max(C_VALUES, key=lambda c: np.sum(predict(fitted[c], dev) == dev_labels))
        right = predict(fitted[best], test) == test_labels

    estimate = bootstrap(right[:, None].astype(int), lambda totals: 100 * totals[:, 0] / len(right))
    low, high = wilson(float(right.mean()), len(right))
    fields = replace(estimate, low=100 * low, high=100 * high).fields(digest(splits.test))
    fields |= {
        "scored": means[2].known,
        "total": means[2].tokens,
        "objective": f"logistic regression, C {best:g}",
    }
    about = {"model": model, "task": "classification", "dataset": name, "subset": "test", **CHOICES}
    return Score.model_validate(about | fields)


def _fit(features: np.ndarray, gold: np.ndarray, c: float, start: np.ndarray) -> np.ndarray:
    """A column of weights for each label. The last row has the intercepts, which have no penalty."""
    right = np.eye(start.shape[1])[gold]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        slopes, intercepts = np.split(flat.reshape(start.shape), [-1])
        logs = log_softmax(features @ slopes + intercepts, axis=1)
        errors = np.exp(logs) - right
        gradient = np.vstack([features.T @ errors + slopes / c, errors.sum(axis=0)])
        return np.vdot(slopes, slopes) / (2 * c) - np.vdot(logs, right), gradient.ravel()

    found = minimize(
        loss, start.ravel(), method="L-BFGS-B", jac=True, options={"maxiter": 2000, "ftol": 1e-12}
    )
    return found.x.reshape(start.shape)
