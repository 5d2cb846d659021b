"""Score vectors by what they add to a named-entity tagger, as in the paper's Table 4."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, product
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from glove_core.errors import GloveError, warn
from glove_core.progress import say
from glove_core.text.tables import FileOptions
from glove_core.vectors.vectors import Vectors

from ...coverage import describe_mismatch, warn_if_few_known
from ...scores import Score
from ...statistics import digest
from .embedding import find_rows, standardise
from .entities import Sentence, entity_types
from .labels import shared_types
from .reading import read_sentences
from .scoring import estimate_f1, f1, precision_and_recall, tally
from .tagger import NerSettings, Tagger

_SIZE_FACTORS = (1, 0.5, 2)
_PENALTY_FACTORS = (1, 0.25, 4)


@dataclass(frozen=True)
class _TestSet:
    dataset: str
    subset: str
    sentences: list[Sentence]
    names: dict[str, str]  # the name to score each entity type under

    def tally(self, tagger: Tagger) -> dict[str, np.ndarray]:
        return tally(self.sentences, tagger.tag(self.sentences), self.names)


def evaluate_ner(
    vectors: Vectors | None,
    *,
    model: str,
    name: str,
    train: Path,
    dev: Path | None = None,
    test: Path | None = None,
    others: Mapping[str, Path] | None = None,
    settings: NerSettings | None = None,
    search: bool = False,
    options: Mapping[Path, FileOptions] | None = None,
    dev_name: str | None = None,
) -> list[Score]:
    """Train one tagger on `train`, and score it on each of the other sets, overall and by type.

    Without `vectors` it has the discrete features alone. `search` tries settings around the given ones,
    and keeps those that do best on `dev`. `options` are for the user's own files.
    """
    if search and dev is None:
        raise GloveError(
            f"a search needs a dev set, and {name} has none", "Give one, or turn the search off."
        )
    # Everything is read first, so that a bad file is reported before the training and not after it.
    options = options or {}
    training = read_sentences(train, options.get(train))
    trained = entity_types(training)
    files = [(dev_name or name, "dev", dev, True), (name, "test", test, True)]
    files += [(other, "test", path, False) for other, path in (others or {}).items()]
    tests = [
        _read_test(dataset, subset, path, options.get(path), trained, own=own)
        for dataset, subset, path, own in files
        if path
    ]
    if not tests:
        raise GloveError(f"{name} has nothing to test the tagger on", "Give a dev set or a test set.")

    embedding = {} if vectors is None else _embedding(vectors, training, tests)
    settings = settings or NerSettings()
    if search:
        tagger, settings = _search(training, embedding, settings, tests[0])
    else:
        tagger = Tagger(training, embedding, settings)

    protocol = {"objective": f"CRF, c2 {settings.c2:g}, converged"}
    if vectors is not None:
        protocol |= {
            "normalisation": f"rows, whitened, length at most {settings.size:g}",
            "case": "as written, else any",
            "unknown": "no vector",
        }
    scores = []
    for test_set in tests:
        tokens = [token for sentence in test_set.sentences for token in sentence.tokens]
        covered = len(tokens) if vectors is None else sum(token in embedding for token in tokens)
        common = {"model": model, "task": "ner", "scored": covered, "total": len(tokens), **protocol}
        scores += [Score.model_validate(common | row) for row in _rows(test_set, tagger)]
    return scores


def _read_test(
    dataset: str, subset: str, path: Path, options: FileOptions | None, trained: set[str], *, own: bool
) -> _TestSet:
    sentences = read_sentences(path, options)
    annotated = entity_types(sentences)
    names = shared_types(trained, annotated)
    if not names:
        raise GloveError(
            f"its entity types ({_listed(annotated)}) are not those of the training set ({_listed(trained)})",
            "Give them the same names.",
            path=path,
        )
    if untaught := annotated - set(names):
        fate = "counted as missed" if own else "left out of the score"
        warn(f"the training set has no {_listed(untaught)}, so those entities are {fate}", path=path)
        if own:
            names |= {kind: kind for kind in untaught}
    return _TestSet(dataset, subset, sentences, names)


def _listed(types: set[str]) -> str:
    return ", ".join(sorted(types)[:20]) + (", ..." if len(types) > 20 else "")


def _embedding(
    vectors: Vectors, training: Sequence[Sentence], tests: Sequence[_TestSet]
) -> dict[str, np.ndarray]:
    taught = [token for sentence in training for token in sentence.tokens]
    tested = {f"{one.dataset} {one.subset}": [t for s in one.sentences for t in s.tokens] for one in tests}
    rows = find_rows(vectors, chain(taught, *tested.values()))
    training_rows = sorted({rows[token] for token in taught if token in rows})
    if not training_rows:
        cause = "the vectors know no word of the NER training set, so the tagger would not use them"
        raise GloveError(cause, describe_mismatch(taught, vectors.words))
    for name, tokens in ({"the NER training set": taught} | tested).items():
        warn_if_few_known(name, tokens, np.array([token in rows for token in tokens]), vectors.words, few=0.5)
    used = np.unique(list(rows.values()))
    # With one thread the last bits, and so the scores, don't depend on the number of cores.
    with threadpool_limits(1):
        standardised = standardise(vectors.matrix[used], np.searchsorted(used, training_rows))
    by_row = dict(zip(used.tolist(), standardised, strict=True))
    return {word: by_row[row] for word, row in rows.items()}


def _search(
    training: Sequence[Sentence], embedding: Mapping[str, np.ndarray], centre: NerSettings, dev: _TestSet
) -> tuple[Tagger, NerSettings]:
    def attempt(size: float, penalty: float) -> tuple[float, Tagger, NerSettings]:
        settings = centre._replace(size=centre.size * size, c2=centre.c2 * penalty)
        tagger = Tagger(training, embedding, settings)
        score = float(f1(np.sum([*dev.tally(tagger).values()], axis=(0, 1))))
        say(f"NER with size {settings.size:g} and c2 {settings.c2:g}: {score:.2f} on dev")
        return score, tagger, settings

    grid = product(_SIZE_FACTORS if embedding else [1], _PENALTY_FACTORS)
    return max((attempt(*factors) for factors in grid), key=lambda result: result[0])[1:]


def _rows(test_set: _TestSet, tagger: Tagger) -> Iterator[dict[str, object]]:
    by_type = test_set.tally(tagger)
    subsets = {test_set.subset: np.sum([*by_type.values()], axis=0)}
    subsets |= {f"{test_set.subset}/{kind}": counts for kind, counts in by_type.items()}
    for subset, counts in subsets.items():
        precision, recall = precision_and_recall(counts.sum(axis=0))
        items = digest([sorted(by_type), *test_set.sentences]) if subset == test_set.subset else None
        row = {"dataset": test_set.dataset, "subset": subset, "precision": precision, "recall": recall}
        yield row | estimate_f1(counts).fields(items)
