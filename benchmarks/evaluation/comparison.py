"""Two models' scores on the items that both cover, and a paired test of their difference."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from ..scores import Score
from ..statistics import Difference, difference, paired_difference
from .set_answers import SetAnswers


class Comparison(BaseModel, frozen=True):
    """`value` is `a` - `b`, and `low`, `high`, `t` and `p` are its interval and two-sided test."""

    model_a: str
    model_b: str
    task: str
    dataset: str
    subset: str
    protocol: str
    a: float | None
    b: float | None
    value: float | None
    low: float | None
    high: float | None
    t: float | None
    p: float | None
    scored: int
    total: int
    candidates_a: int | None
    candidates_b: int | None
    note: str | None  # why the interval has no width, if it has none


def compare_answers(
    first: Sequence[SetAnswers], second: Sequence[SetAnswers], models: tuple[str, str]
) -> Iterator[Comparison]:
    """A row for each headline subset of each set that both have answered under one protocol."""
    partners = {(one.items, one.protocol): one for one in second}
    for a in first:
        if (b := partners.get((a.items, a.protocol))) is None:
            continue
        shared = a.scored & b.scored
        estimates = a.estimates(shared), b.estimates(shared)
        rows = (one.scores(model, subsets=a.headlines) for one, model in zip((a, b), models, strict=True))
        for score_a, score_b in zip(*rows, strict=True):
            x, y = (of_model[score_a.subset] for of_model in estimates)
            scored = int(shared[a.subsets()[score_a.subset]].sum())
            test = None
            if x.value is not None and y.value is not None:
                assert x.replicates is not None and y.replicates is not None
                test = difference(x.value - y.value, x.replicates - y.replicates, scored)
            yield _row(score_a, score_b, x.value, y.value, scored, test)


def compare_scores(first: Sequence[Score], second: Sequence[Score]) -> Iterator[Comparison]:
    """A row for each pair of scores that cover every item anyway, as a tagger's do."""
    for a, b in zip(first, second, strict=True):
        if a.items:
            yield _row(a, b, a.value, b.value, a.total, paired_difference(a, b))


def _row(
    a: Score, b: Score, value_a: float | None, value_b: float | None, scored: int, test: Difference | None
) -> Comparison:
    return Comparison(
        model_a=a.model,
        model_b=b.model,
        a=value_a,
        b=value_b,
        value=None if value_a is None or value_b is None else value_a - value_b,
        scored=scored,
        candidates_a=a.candidates,
        candidates_b=b.candidates,
        **a.model_dump(include={"task", "dataset", "subset", "protocol", "total"}),
        low=test.low if test else None,
        high=test.high if test else None,
        t=test.t if test else None,
        p=test.p if test else None,
        note=_why_no_width(value_a, test) if test and test.high - test.low < 0.01 else None,
    )


def _why_no_width(value: float | None, test: Difference) -> str:
    if test.error:
        return "the two answer so nearly alike that the interval is narrower than 0.01"
    cause = "both score 0" if value == 0 else "the two score alike on every resample of these items"
    return f"{cause}, so the interval has no width. That does not show that they are alike on other items"
