"""The claims about the counts, and about GloVe's own settings and corpora."""

import math
from functools import partial
from itertools import pairwise

from ...records import CorpusRecord
from .. import paper
from ..formatting import size
from ..noise import Gap
from ..powerlaw import growth_law, rank_law, tail_law
from ..ratios import ratio, show
from ..results import Result
from .verdicts import (
    OVERALL,
    PAPER_SCALE,
    SEMANTIC,
    SYNTACTIC,
    Check,
    UntestedError,
    WaitingError,
    all_of,
    claim,
    on_shared_questions,
    outcome_of,
    require,
    within,
)

_RATIO_RANGES = {
    "solid": ("far above", 3, math.inf),
    "gas": ("far below", 0, 1 / 3),
    "water": ("near", 1 / 3, 3),
    "fashion": ("near", 1 / 3, 3),
}
_SMALL = 5  # points of accuracy, for the paper's "small" and "modestly"


def _corpus(check: Check) -> CorpusRecord:
    results, name = check.results, check.results.plan.main_corpus
    corpus, planned = results.corpus(name), results.planned_corpus(name)
    if corpus is None:
        error = WaitingError if planned and not planned.unavailable else UntestedError
        raise error(results.why_no_corpus())
    check.cite(f"corpus-{corpus.name}", corpus.tokens)
    return corpus


@claim(
    1,
    "P(k|ice)/P(k|steam) is far above 1 for solid, far below for gas, and near 1 for water and fashion.",
    "The ratio's interval is above 3 for solid, below 1/3 for gas, and between the two for the others.",
)
def ratios_separate(check: Check) -> None:
    ratios = _corpus(check).ratios
    if ratios is None or ratios.targets != ("ice", "steam") or not set(_RATIO_RANGES) <= set(ratios.probes):
        raise UntestedError("Table 1 does not have the paper's words.")

    def in_range(word: str, least: float, most: float) -> int:
        if (found := ratio(ratios, ratios.probes.index(word))) is None:
            check.evidence.append(f"{word}: seen near neither word.")
            return 0
        check.evidence.append(f"{word}: {show(found.value)} ({show(found.low)} to {show(found.high)}).")
        return outcome_of(
            holds=least <= found.low and found.high <= most, fails=found.high < least or found.low > most
        )

    for word, (place, least, most) in _RATIO_RANGES.items():
        check.part(f"The ratio is {place} 1 for {word}.", partial(in_range, word, least, most))


@claim(
    2,
    "75 to 95% of the co-occurrence matrix is zero.",
    "The share of zero cells is in that range. A sparser matrix from under 1B tokens is inconclusive.",
)
def mostly_zero(check: Check) -> int:
    corpus = _corpus(check)
    share = 100 * (1 - corpus.nonzeros / corpus.vocabulary**2)
    check.evidence.append(f"{share:.2f}% of the cells are zero, with {corpus.vocabulary:,} words.")
    if share > 95 and corpus.tokens < PAPER_SCALE:
        check.evidence.append(
            "The corpus is smaller than any of the paper's, and more text fills more cells."
        )
        return 0
    return 1 if 75 <= share <= 95 else -1


@claim(
    5,
    "Counts follow a power law in rank with exponent about 1.25, so non-zeros grow as tokens^0.8.",
    "Both fitted exponents are within 10% of the paper's. It fails if either is more than 20% off.",
)
def power_law(check: Check) -> None:
    corpus = _corpus(check)
    ranks, growth = rank_law(corpus), growth_law(corpus)
    if ranks is None or growth is None:
        raise UntestedError("The corpus has too few points for a fit.")
    check.evidence.append(f"Rank exponent {-ranks.exponent:.2f}; growth exponent {growth.exponent:.2f}.")
    if tail := tail_law(corpus):
        check.evidence.append(f"Not in the rule: the last tenfold of ranks alone gives {-tail.exponent:.2f}.")

    def near(found: float, claimed: float) -> int:
        error = abs(found / claimed - 1)
        return outcome_of(holds=error <= 0.1, fails=error > 0.2)

    check.part("Counts fall as rank^-1.25.", partial(near, -ranks.exponent, paper.RANK_EXPONENT))
    check.part("Non-zeros grow as tokens^0.8.", partial(near, growth.exponent, paper.GROWTH_EXPONENT))


@claim(
    3,
    "alpha = 3/4 is modestly better than alpha = 1.",
    f"3/4 is ahead in accuracy, and clearly by less than {_SMALL} points.",
)
def alpha_helps(check: Check) -> None:
    sublinear, linear = (check.run("alpha", method="glove", alpha=alpha) for alpha in (0.75, 1))
    gap = check.gap("alpha 3/4 vs 1", sublinear, linear, OVERALL)
    check.part("3/4 is better.", gap.against)
    check.part("The gain is modest.", partial(_small_gain, gap))


def _small_gain(gap: Gap) -> int:
    return -gap.against(_SMALL) if gap.against() > 0 else 0


@claim(
    4,
    "Results depend only weakly on x_max.",
    "Accuracy at every other x_max is within 3 points of that at 100, interval and seed spread included.",
)
def x_max_is_weak(check: Check) -> int:
    runs = check.sweep("x_max", "x_max", method="glove")
    base = min(runs, key=lambda result: abs(math.log(result.setting("x_max") / 100)))
    return all_of(
        within(check.gap(f"x_max {r.setting('x_max'):g} vs {base.setting('x_max'):g}", r, base, OVERALL), 3)
        for r in runs
        if r is not base
    )


@claim(
    6,
    "W and W~ do equally well when the matrix is symmetric.",
    "Their accuracies are within 2 points, interval and seed spread included.",
)
def both_vectors_equal(check: Check) -> int:
    word, context = (check.run("vectors", method="glove", vectors=name) for name in ("word", "context"))
    return within(check.gap("W vs W~", word, context, OVERALL), 2)


@claim(
    7,
    "W + W~ gives a small gain, largest on semantic analogies.",
    f"The sum is ahead of W overall, clearly by less than {_SMALL} points, and its semantic gain is ahead of "
    "its syntactic gain.",
)
def sum_helps(check: Check) -> None:
    both, word = (check.run("vectors", method="glove", vectors=name) for name in ("sum", "word"))
    overall = check.gap("W + W~ vs W", both, word, OVERALL)
    check.part("The sum is better than W.", overall.against)
    check.part("The gain is small.", partial(_small_gain, overall))
    check.part(
        "It is largest on semantic analogies.", lambda: _semantic_gains_more(check, "W + W~ vs W", both, word)
    )


def _semantic_gains_more(check: Check, label: str, a: Result, b: Result) -> int:
    semantic, syntactic = (check.gap(f"{label}, {m.subset}", a, b, m) for m in (SEMANTIC, SYNTACTIC))
    excess = semantic.minus(syntactic)
    check.evidence.append(f"Semantic gain minus syntactic gain: {excess}.")
    return excess.against()


@claim(
    14,
    "Gains flatten beyond about 200 dimensions.",
    "Accuracy rises up to about 200 dimensions, and each doubling after that gains less than half as much.",
)
def dimensions_flatten(check: Check) -> int:
    runs = {result.setting("dim"): result for result in check.sweep("dimension", "dim", model="glove")}
    least, *middle, most = runs
    knees = [dim for dim in middle if 150 <= dim <= 300]
    require(knees, "The sweep needs a dimension near 200, with one below it and one above.")
    knee = min(knees, key=lambda dim: abs(dim - 200))
    before = check.gap(f"Dimension {knee} vs {least}", runs[knee], runs[least], OVERALL)
    after = check.gap(f"Dimension {most} vs {knee}", runs[most], runs[knee], OVERALL)
    at_half_the_rate = before.value / math.log2(knee / least) / 2 * math.log2(most / knee)
    check.evidence.append(f"Half the earlier rate would gain {at_half_the_rate:.1f}.")
    return -after.against(at_half_the_rate) if before.against() > 0 else 0


def _window_ends(check: Check) -> tuple[str, Result, Result]:
    small, *_, large = check.sweep("window", "window", model="glove", symmetric=True)
    return f"Window {large.run.window} vs {small.run.window}", large, small


@claim(
    15,
    "Small and left-only windows favour syntactic analogies.",
    "From the smallest window to the largest, the semantic gain is ahead of the syntactic gain. At the "
    "largest, left-only is ahead of symmetric in syntactic accuracy.",
)
def small_windows_are_syntactic(check: Check) -> None:
    label, large, small = _window_ends(check)

    def left_only() -> int:
        left = check.run("window", model="glove", symmetric=False, window=large.run.window)
        return check.gap(
            f"Left-only vs symmetric window {large.run.window}, syntactic", left, large, SYNTACTIC
        ).against()

    check.part(
        "Small windows favour syntactic analogies.", lambda: _semantic_gains_more(check, label, large, small)
    )
    check.part("Left-only windows do.", left_only)


@claim(
    16,
    "Larger windows help semantic analogies.",
    "The largest symmetric window is ahead of the smallest in semantic accuracy.",
)
def large_windows_are_semantic(check: Check) -> int:
    label, large, small = _window_ends(check)
    return check.gap(f"{label}, semantic", large, small, SEMANTIC).against()


def _by_corpus_size(check: Check) -> list[Result]:
    return sorted((r for r in check.runs("corpus", model="glove") if r.tokens), key=lambda r: r.tokens or 0)


@claim(
    17,
    "Syntactic accuracy rises steadily with corpus size.",
    "Each corpus is ahead of the last one that is at least a sixth smaller. Nested samples are used if "
    "the study has them.",
)
def syntax_grows(check: Check) -> int:
    runs = _by_corpus_size(check)
    families: dict[str | None, list[Result]] = {}
    for result in runs:
        whole = result.corpus.sample_of if result.corpus else None
        families.setdefault(whole or result.run.corpus, []).append(result)
    nested = max(families.values(), key=len, default=[])
    if len(nested) > 1:
        runs = nested
    steps: list[Result] = []
    for result in runs:
        if not steps or (result.tokens or 0) >= 1.2 * (steps[-1].tokens or 0):
            steps.append(result)
    measure = on_shared_questions(SYNTACTIC, steps)
    return all_of(
        check.gap(
            f"{size(more.tokens)} vs {size(less.tokens)} tokens, syntactic", more, less, measure
        ).against()
        for less, more in pairwise(steps)
    )


@claim(
    18,
    "Semantic accuracy does not follow size: Wikipedia beats the larger Gigaword.",
    "Wikipedia is ahead of Gigaword in semantic accuracy. Other corpora of those genres do not decide it.",
)
def wikipedia_beats_news(check: Check) -> None:
    def of_genre(genre: str) -> list[Result]:
        return [r for r in _by_corpus_size(check) if r.corpus and r.corpus.genre == genre]

    pairs = [
        (encyclopaedia, news)
        for news in of_genre("news")
        for encyclopaedia in of_genre("encyclopaedia")
        if (encyclopaedia.tokens or 0) <= 1.1 * (news.tokens or 0)
    ]
    real = [
        pair
        for pair in pairs
        if all(r.corpus and r.corpus.paper_name and not r.corpus.stand_in for r in pair)
    ]

    def ahead(among: list[tuple[Result, Result]]) -> int:
        require(among, "The study does not have the paper's Wikipedia and Gigaword.")
        label = " vs ".join(check.results.corpus_label(result.run.corpus or "") for result in among[-1])
        check.evidence += [r.corpus.caveat for r in among[-1] if r.corpus and r.corpus.caveat]
        return check.gap(f"{label}, semantic", *among[-1], on_shared_questions(SEMANTIC, among[-1])).against()

    check.part("Wikipedia beats Gigaword.", partial(ahead, real))
    if pairs and not real:
        check.part("This study's encyclopaedia beats its news corpus.", partial(ahead, pairs), aside=True)
