"""A linear-chain CRF over discrete features and a five-word window of vectors, trained by CRFsuite."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pycrfsuite

from glove_core.errors import GloveError
from glove_core.files.output import scratch_folder
from glove_core.machine.resources import spare_memory
from glove_core.progress import progress

from .entities import Entity, Sentence, entities_of, iob2_tags
from .features import discrete_features

_WINDOW = range(-2, 3)
# A feature seen this often has the value 1/sqrt(2), and commoner ones less. Left at 1, a few very common
# features dominate the curvature and slow L-BFGS down, and they have evidence to spare.
_COMMON = 1000
_BYTES_PER_VALUE = 16
_CRFSUITE_OPTIONS = {
    # CRFsuite drops a feature whose values sum to less than this, which at 0 is half of an embedding.
    "feature.minfreq": -1e30,
    "feature.possible_transitions": True,
    "num_memories": 20,
}


class NerSettings(NamedTuple):
    """docs/ner.md says how the defaults were chosen."""

    size: float = 1.0  # the greatest length of a whitened vector
    c2: float = 0.2  # the weight of the L2 penalty
    iterations: int = 50  # of L-BFGS


class Tagger:
    """A CRF, trained when it is made. `embedding` maps words to standardised vectors, and may be empty."""

    def __init__(
        self, sentences: Sequence[Sentence], embedding: Mapping[str, np.ndarray], settings: NerSettings
    ) -> None:
        seen = Counter(name for s in sentences for names in discrete_features(s.tokens) for name in names)
        # CRFsuite looks up every name of every token, so short names save time.
        self._discrete = {
            name: (b"%x" % number, (1 + count / _COMMON) ** -0.5)
            for number, (name, count) in enumerate(seen.items())
        }
        self._embedding = {word: (settings.size * vector).tolist() for word, vector in embedding.items()}
        dim = max(map(len, embedding.values()), default=0)
        self._vector_names = [[b"%x:%x" % (k, slot) for k in range(dim)] for slot in range(len(_WINDOW))]
        covered = sum(token in embedding for sentence in sentences for token in sentence.tokens)
        values = seen.total() + covered * len(_WINDOW) * dim
        spare_memory(None, _BYTES_PER_VALUE * values, f"NER with {dim}-dimensional vectors")
        del seen

        self._crf = pycrfsuite.Tagger()
        with scratch_folder(Path(tempfile.gettempdir()) / "glove-ner") as folder:
            self._train(sentences, settings, folder / "model")
            _check_saved(folder / "model")
            self._crf.open(str(folder / "model"))

    def tag(self, tokens: Sequence[str]) -> list[Entity]:
        return entities_of(self._crf.tag(self._items(tokens)))

    def _train(self, sentences: Sequence[Sentence], settings: NerSettings, model: Path) -> None:
        trainer = _Trainer(
            params={**_CRFSUITE_OPTIONS, "c2": settings.c2, "max_iterations": settings.iterations}
        )
        with progress("NER features", len(sentences)) as advance:
            for sentence in sentences:
                trainer.append(self._items(sentence.tokens), iob2_tags(sentence))
                advance(1)
        with progress("NER training", settings.iterations) as trainer.advance:
            trainer.train(str(model))

    def _items(self, tokens: Sequence[str]) -> Iterator[dict[bytes, float]]:
        vectors = [self._embedding.get(token) for token in tokens]
        for position, names in enumerate(discrete_features(tokens)):
            item = dict(filter(None, map(self._discrete.get, names)))
            for offset, vector_names in zip(_WINDOW, self._vector_names, strict=True):
                if 0 <= position + offset < len(tokens) and (vector := vectors[position + offset]):
                    item.update(zip(vector_names, vector, strict=True))
            yield item


class _Trainer(pycrfsuite.BaseTrainer):
    advance: Callable[[float], None]

    def message(self, message: str) -> None:
        if message.startswith("***** Iteration"):
            self.advance(1)


def _check_saved(model: Path) -> None:
    """Refuse a model that is not the size its header states. CRFsuite would ignore that, and then crash."""
    saved = model.read_bytes() if model.is_file() else b""
    if saved[:4] != b"lCRF" or int.from_bytes(saved[4:8], "little") != len(saved):
        raise GloveError(
            "CRFsuite could not save the tagger",
            "Free some space there, or set TMPDIR.",
            path=model.parent.parent,
        )
