"""A score: one model on one subset of one data set, with its coverage, interval and protocol."""

import base64
from typing import Any

import numpy as np
from pydantic import BaseModel, SerializerFunctionWrapHandler, model_serializer

# The protocol of a model's one row in scores.tsv. Rows by any other protocol go to sensitivity.tsv.
MAIN_PROTOCOL = "paper"
# The protocol that a task's models are compared by, on the items that several corpora all cover.
COMMON_PROTOCOL = "common"
# Plain cosine on every pair of words, with 0 for one that a model has no vector for.
ALL_PAIRS = "all-pairs"
_UNDEFINED = np.iinfo(np.int16).min


class Score(BaseModel, frozen=True):
    model: str
    task: str
    dataset: str
    subset: str
    value: float | None
    low: float | None
    high: float | None
    scored: int
    total: int
    precision: float | None = None
    recall: float | None = None
    protocol: str = MAIN_PROTOCOL
    normalisation: str | None = None
    case: str | None = None
    unknown: str | None = None
    objective: str | None = None
    question_words: str | None = None
    candidates: int | None = None
    # Bootstrap replicates of `value`, and a digest of the items drawn from. Scores with equal digests were
    # resampled alike, so their differences are paired although a record holds no item of any data set.
    replicates: str | None = None
    items: str | None = None

    def row(self) -> dict[str, object]:
        """The columns that users see."""
        return {name: value for name, value in self if name not in ("replicates", "items")}

    @model_serializer(mode="wrap", when_used="json")
    def _without_blanks(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Leave out the fields that do not apply, since published records hold thousands of scores."""
        fields = type(self).model_fields
        dumped = serialize(self).items()
        return {name: value for name, value in dumped if value is not None or fields[name].is_required()}


def pack_replicates(percentages: np.ndarray) -> str:
    hundredths = np.where(np.isfinite(percentages), np.round(percentages * 100), _UNDEFINED)
    return base64.b64encode(hundredths.astype("<i2").tobytes()).decode()


def unpack_replicates(packed: str) -> np.ndarray:
    hundredths = np.frombuffer(base64.b64decode(packed), "<i2")
    return np.where(hundredths == _UNDEFINED, np.nan, hundredths / 100)
