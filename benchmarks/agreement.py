"""Whether a run that was made again agrees with its published record. docs/publishing.md has the rules."""

import math
from typing import NamedTuple

from .records import RunRecord
from .scores import Score
from .tasks.registry import TASKS

_MEASURED = ("value", "low", "high", "precision", "recall")
# The ends of an interval are stored to three decimals, and may round either way.
_ROUNDING = 0.002
# What a score may move by, where it need not be equal. A near tie weighs more in a small set, as does chance.
_SHARE_OF_INTERVAL = 0.1


class Verdict(NamedTuple):
    agrees: bool | None  # None if that cannot be told
    text: str


class _Difference(NamedTuple):
    points: float
    tolerance: float
    text: str


def compare(published: RunRecord, new: RunRecord) -> Verdict:
    same_vectors = new.digest == published.digest
    if published.repeatable and not same_vectors:
        if not new.repeatable:
            return Verdict(None, "not checked, as this processor has no fused multiply-add")
        return Verdict(False, f"DIFFERS: the vectors' digest is {new.digest}, and not {published.digest}")
    # The published record may have more scores than the study now asks for.
    earlier = {_name(score): score for score in published.scores}
    differences = [_difference(earlier.get(_name(score)), score, same_vectors) for score in new.scores]
    if beyond := [each for each in differences if each.points > each.tolerance]:
        return Verdict(False, f"DIFFERS in {len(beyond)} of {len(differences)} scores: {max(beyond).text}")
    vectors = "the same vectors" if same_vectors else "other vectors"
    if moved := [each for each in differences if each.points > _ROUNDING]:
        return Verdict(True, f"within the tolerance, from {vectors}: {max(moved).text}")
    return Verdict(True, "same" if same_vectors else "same scores, from other vectors")


def _name(score: Score) -> str:
    return f"{score.task} {score.dataset} {score.subset} ({score.protocol})"


def _difference(published: Score | None, new: Score, same_vectors: bool) -> _Difference:
    """That of the number which has moved most."""
    if published is None:
        return _Difference(math.inf, 0, f"{_name(new)} is not in the published record")
    tolerance, must_be_equal = _ROUNDING, same_vectors and TASKS[new.task].repeats_exactly
    if not must_be_equal and new.low is not None and new.high is not None:
        tolerance = max(tolerance, _SHARE_OF_INTERVAL * (new.high - new.low))
    found = []
    for field in (*_MEASURED, "scored", "total"):
        before, now = getattr(published, field), getattr(new, field)
        if before != now:
            points = math.inf if field not in _MEASURED or None in (before, now) else abs(now - before)
            found.append(
                _Difference(points, tolerance, f"{_name(new)} has the {field} {now}, and not {before}")
            )
    return max(found, default=_Difference(0, tolerance, ""))
