"""A scikit-learn transformer from texts to document vectors."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, Literal, Self

import numpy as np
from scipy.sparse import csr_array, issparse

from .api import fit, fit_texts
from .errors import GloveError, needs_extra
from .fields import declared
from .limits import check_choice, wrong_argument
from .settings import TextSettings
from .text.texts import Texts, as_words, is_missing
from .vectors.files import read_vectors
from .vectors.matching import cased_spellings, check_overlap, find_row
from .vectors.vectors import Vectors

with needs_extra("scikit-learn", "sklearn"):
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted

__all__ = ["GloveVectorizer"]

Pooling = Literal["mean", "sif"]
TokenizerFunction = Callable[[str], Iterable[str | int]]
_SIF_SMOOTHING = 1e-3  # Arora, Liang and Ma's a
# None leaves a setting to the method or the preset.
_DEFAULTS = {"vectors": None, "pooling": "mean"} | dict.fromkeys(
    [*inspect.signature(fit_texts).parameters][1:]
)


class GloveVectorizer(TransformerMixin, BaseEstimator):
    """A text's vector is the mean of its known words' vectors, or zero if it has none.

    `fit` trains the word vectors with the keywords of `fit_texts`, unless `vectors` gives them: as Vectors, a
    file or a released name. `pooling="sif"` gives frequent words less weight and removes the direction that
    all texts share (Arora, Liang and Ma, 2017). After `fit`, the word vectors are `vectors_`.

    A text is a string or a list of tokens. `tokenizer` may be a function from the one to the other.
    """

    progress = None  # which a vectorizer that release 1.1 pickled lacks

    # `fit` sets those that apply.
    _tokenizer: TokenizerFunction | None = None
    _spellings: dict[str, str] | None = None  # for matching words in any case
    _takes_strings = True

    def __init__(self, **keywords: Any) -> None:
        if unknown := keywords.keys() - _DEFAULTS.keys():
            raise TypeError(f"GloveVectorizer has no keyword {min(unknown)!r}")
        for name, value in (_DEFAULTS | keywords).items():
            setattr(self, name, value)

    # scikit-learn finds an estimator's parameters in this signature.
    __init__.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
        + [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=value)
            for name, value in _DEFAULTS.items()
        ]
    )

    def fit(self, X: Iterable[Any], y: object = None) -> Self:
        self._fit(X)
        return self

    def transform(self, X: Iterable[Any]) -> np.ndarray:
        check_is_fitted(self)
        texts = _prepared(X, self._tokenizer)
        if not self._takes_strings and any(isinstance(text, str) for text in texts):
            remedy = "Give lists of tokens here too, or give `tokenizer` the function that makes them."
            raise GloveError("these texts are strings, and training was on lists of tokens", remedy)
        return self._pooled(self._count(texts, self.vectors_)[0])

    def fit_transform(self, X: Iterable[Any], y: object = None) -> np.ndarray:
        # A plain array, to which `set_output` adds the index of X. A generator is read only once.
        return self._pooled(self._fit(X))

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array([f"glove{n}" for n in range(self.vectors_.dim)], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _fit(self, X: Iterable[Any]) -> csr_array:
        """Returns the counts of the words in X."""
        keywords = {name: value for name, value in self.get_params(deep=False).items() if value is not None}
        check_choice("pooling", pooling := keywords.pop("pooling", None), Pooling)
        self._tokenizer = keywords.pop("tokenizer") if callable(keywords.get("tokenizer")) else None
        self._text = {name: keywords[name] for name in declared(TextSettings) if name in keywords}
        texts = _prepared(X, self._tokenizer)

        if (given := keywords.pop("vectors", None)) is None:
            self._spellings, self._takes_strings = None, not _are_tokens(texts)
            vectors = (fit_texts if self._takes_strings else fit)(texts, **keywords).vectors()
            counts, _ = self._count(texts, vectors)
        else:
            if unused := keywords.keys() - self._text.keys() - {"threads", "memory", "progress"}:
                cause = f"{min(unused)} is for training, and `vectors` are given"
                raise GloveError(cause, "To train on from them, use init=.")
            vectors = given if isinstance(given, Vectors) else read_vectors(given)
            self._spellings = None if keywords.get("keep_case") else cased_spellings(vectors)
            self._takes_strings, self._text["keep_case"] = True, True
            counts, tokens = self._count(texts, vectors)
            check_overlap(tokens, vectors, self._spellings)
        if pooling == "sif" and not counts.nnz:
            raise GloveError("the texts have no words", "Fit SIF's weights to texts like those it will get.")

        self.vectors_ = vectors
        self.weights_ = np.ones(len(vectors), np.float32)
        self.shared_ = np.zeros(vectors.dim, np.float32)
        if pooling == "sif":
            shares = counts.sum(axis=0) / counts.sum()
            self.weights_ = (_SIF_SMOOTHING / (_SIF_SMOOTHING + shares)).astype(np.float32)
            means = self._means(counts).astype(float)
            self.shared_ = np.linalg.eigh(means.T @ means)[1][:, -1].astype(np.float32)
        return counts

    def _count(self, texts: list[Any], vectors: Vectors) -> tuple[csr_array, Counter[str]]:
        """How often each text has each word of `vectors`, and how often all of them have each token."""
        row_of = cache(lambda token: find_row(token, vectors, self._spellings))
        rows, starts, totals = list[int](), [0], Counter[str]()
        for tokens in texts if _are_tokens(texts) else Texts(texts).tokens(TextSettings(**self._text)):
            totals.update(tokens)
            rows += [row for row in map(row_of, tokens) if row is not None]
            starts.append(len(rows))
        ones = np.ones(len(rows), np.float32)
        counts = csr_array((ones, np.array(rows, int), starts), shape=(len(texts), len(vectors)))
        counts.sum_duplicates()
        return counts, totals

    def _pooled(self, counts: csr_array) -> np.ndarray:
        means = self._means(counts)
        return means - np.outer(means @ self.shared_, self.shared_)

    def _means(self, counts: csr_array) -> np.ndarray:
        return (
            (counts * self.weights_).tocsr() @ self.vectors_.matrix / counts.sum(axis=1).clip(min=1)[:, None]
        )


def _prepared(X: Any, tokenizer: TokenizerFunction | None) -> list[Any]:
    """Either strings and missing values, or a list of tokens for every text."""
    texts = _column(X)
    if tokenizer is None and all(isinstance(text, str) or not isinstance(text, Iterable) for text in texts):
        return texts
    return [_tokens(text, number, tokenizer) for number, text in enumerate(texts, 1)]


def _column(X: Any) -> list[Any]:
    shape: tuple[int, ...] = getattr(X, "shape", ())
    if len(shape) == 2 and isinstance(X, np.ndarray) and X.dtype.kind in "iu":
        return list(X)  # rows of ids, such as walks of one length
    if len(shape) == 2 and shape[1] == 1 and not issparse(X):
        return list(np.asarray(X, object)[:, 0])  # as a ColumnTransformer gives for ["text"]
    if len(shape) == 2:
        remedy = "Give one column of texts. In a ColumnTransformer, use a vectorizer for each."
        raise GloveError(f"the texts are a table of shape {shape}", remedy)
    return list(Texts(X).items)


def _tokens(text: Any, number: int, tokenizer: TokenizerFunction | None) -> list[str]:
    if is_missing(text):
        return []
    if tokenizer is not None and isinstance(text, str):
        tokens, name = tokenizer(text), f"what the tokenizer made of text {number:,}"
        remedy = "It must give a list of strings or integers."
    else:
        tokens, name = text, f"text {number:,}"
        remedy = "Give either strings, or lists of strings or integers, for all the texts."
    try:
        # Tokenisers such as jieba and spaCy give the blanks between words as tokens.
        return [word for word in as_words(tokens) if word.strip()]
    except TypeError:
        raise wrong_argument(name, tokens, remedy) from None


def _are_tokens(texts: list[Any]) -> bool:
    return bool(texts) and isinstance(texts[0], list)
