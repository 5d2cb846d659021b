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
    Trial,
    UntestedError,
    WaitingError,
    all_of,
    claim,
    on_shared_questions,
    require,
    within,
)

_RATIO_RANGES = {"solid": (3, math.inf), "gas": (0, 1 / 3), "water": (1 / 3, 3), "fashion": (1 / 3, 3)}
_SMALL = 5  # points of accuracy, for the paper's "small" and "modestly"


def _corpus(trial: Trial) -> CorpusRecord:
    results, name = trial.results, trial.results.plan.main_corpus
    corpus, planned = results.corpus(name), results.planned_corpus(name)
    if corpus is None:
        error = WaitingError if planned and not planned.unavailable else UntestedError
        raise error(results.why_no_corpus())
    trial.cite(f"corpus-{corpus.name}", corpus.tokens)
    return corpus


@claim(
    1,
    "P(k|ice)/P(k|steam) is far above 1 for solid, far below for gas, and near 1 for water and fashion.",
    "The ratio's interval is above 3 for solid, below 1/3 for gas, and between the two for the others.",
)
def ratios_separate(trial: Trial) -> None:
    ratios = _corpus(trial).ratios
    if ratios is None or ratios.targets != ("ice", "steam") or not set(_RATIO_RANGES) <= set(ratios.probes):
        raise UntestedError("Table 1 does not have the paper's words.")

    def in_range(word: str, least: float, most: float) -> int:
        if (found := ratio(ratios, ratios.probes.index(word))) is None:
            trial.evidence.append(f"{word}: seen near neither word.")
            return 0
        trial.evidence.append(f"{word}: {show(found.value)} ({show(found.low)} to {show(found.high)}).")
        return (least <= found.low and found.high <= most) - (found.high < least or found.low > most)

    for word, (least, most) in _RATIO_RANGES.items():
        place = "far above" if least > 1 else "far below" if most < 1 else "near"
        trial.part(f"The ratio is {place} 1 for {word}.", partial(in_range, word, least, most))


@claim(
    2,
    "75 to 95% of the co-occurrence matrix is zero.",
    "The share of zero cells is in that range. A sparser matrix from under 1B tokens is inconclusive.",
)
def mostly_zero(trial: Trial) -> int:
    corpus = _corpus(trial)
    share = 100 * (1 - corpus.nonzeros / corpus.vocabulary**2)
    trial.evidence.append(f"{share:.2f}% of the cells are zero, with {corpus.vocabulary:,} words.")
    if share > 95 and corpus.tokens < PAPER_SCALE:
        trial.evidence.append(
            "The corpus is smaller than any of the paper's, and more text fills more cells."
        )
        return 0
    return 1 if 75 <= share <= 95 else -1


@claim(
    5,
    "Counts follow a power law in rank with exponent about 1.25, so non-zeros grow as tokens^0.8.",
    "Both fitted exponents are within 10% of the paper's. It fails if either is more than 20% off.",
)
def power_law(trial: Trial) -> None:
    corpus = _corpus(trial)
    ranks, growth = rank_law(corpus), growth_law(corpus)
    if ranks is None or growth is None:
        raise UntestedError("The corpus has too few points for a fit.")
    trial.evidence.append(f"Rank exponent {-ranks.exponent:.2f}; growth exponent {growth.exponent:.2f}.")
    if tail := tail_law(corpus):
        trial.evidence.append(f"Not in the rule: the last tenfold of ranks alone gives {-tail.exponent:.2f}.")

    def near(found: float, claimed: float) -> int:
        return (abs(found / claimed - 1) <= 0.1) - (abs(found / claimed - 1) > 0.2)

    trial.part("Counts fall as rank^-1.25.", partial(near, -ranks.exponent, paper.RANK_EXPONENT))
    trial.part("Non-zeros grow as tokens^0.8.", partial(near, growth.exponent, paper.GROWTH_EXPONENT))


@claim(
    3,
    "alpha = 3/4 is modestly better than alpha = 1.",
    f"3/4 is ahead in accuracy, and clearly by less than {_SMALL} points.",
)
def alpha_helps(trial: Trial) -> None:
    sublinear, linear = (trial.run("alpha", method="glove", alpha=alpha) for alpha in (0.75, 1))
    gap = trial.gap("alpha 3/4 vs 1", sublinear, linear, OVERALL)
    trial.part("3/4 is better.", gap.against)
    trial.part("The gain is modest.", partial(_small_gain, gap))


def _small_gain(gap: Gap) -> int:
    return -gap.against(_SMALL) if gap.against() > 0 else 0


@claim(
    4,
    "Results depend only weakly on x_max.",
    "Accuracy at every other x_max is within 3 points of that at 100, interval and seed spread included.",
)
def x_max_is_weak(trial: Trial) -> int:
    runs = trial.sweep("x_max", "x_max", method="glove")
    base = min(runs, key=lambda result: abs(math.log(result.setting("x_max") / 100)))
    return all_of(
        within(trial.gap(f"x_max {r.setting('x_max'):g} vs {base.setting('x_max'):g}", r, base, OVERALL), 3)
        for r in runs
        if r is not base
    )


@claim(
    6,
    "W and W~ do equally well when the matrix is symmetric.",
    "Their accuracies are within 2 points, interval and seed spread included.",
)
def both_vectors_equal(trial: Trial) -> int:
    word, context = (trial.run("vectors", method="glove", vectors=name) for name in ("word", "context"))
    return within(trial.gap("W vs W~", word, context, OVERALL), 2)


@claim(
    7,
    "W + W~ gives a small gain, largest on semantic analogies.",
    f"The sum is ahead of W overall, clearly by less than {_SMALL} points, and its semantic gain is ahead of "
    "its syntactic gain.",
)
def sum_helps(trial: Trial) -> None:
    both, word = (trial.run("vectors", method="glove", vectors=name) for name in ("sum", "word"))
    overall = trial.gap("W + W~ vs W", both, word, OVERALL)
    trial.part("The sum is better than W.", overall.against)
    trial.part("The gain is small.", partial(_small_gain, overall))
    trial.part(
        "It is largest on semantic analogies.", lambda: _semantic_gains_more(trial, "W + W~ vs W", both, word)
    )


def _semantic_gains_more(trial: Trial, label: str, a: Result, b: Result) -> int:
    semantic, syntactic = (trial.gap(f"{label}, {m.subset}", a, b, m) for m in (SEMANTIC, SYNTACTIC))
    excess = semantic.minus(syntactic)
    trial.evidence.append(f"Semantic gain minus syntactic gain: {excess}.")
    return excess.against()


@claim(
    14,
    "Gains flatten beyond about 200 dimensions.",
    "Accuracy rises up to about 200 dimensions, and each doubling after that gains less than half as much.",
)
def dimensions_flatten(trial: Trial) -> int:
    runs = {result.setting("dim"): result for result in trial.sweep("dimension", "dim", model="glove")}
    least, *middle, most = runs
    knees = [dim for dim in middle if 150 <= dim <= 300]
    require(knees, "The sweep needs a dimension near 200, with one below it and one above.")
    knee = min(knees, key=lambda dim: abs(dim - 200))
    before = trial.gap(f"Dimension {knee} vs {least}", runs[knee], runs[least], OVERALL)
    after = trial.gap(f"Dimension {most} vs {knee}", runs[most], runs[knee], OVERALL)
    at_half_the_rate = before.value / math.log2(knee / least) / 2 * math.log2(most / knee)
    trial.evidence.append(f"Half the earlier rate would gain {at_half_the_rate:.1f}.")
    return -after.against(at_half_the_rate) if before.against() > 0 else 0


def _window_ends(trial: Trial) -> tuple[str, Result, Result]:
    small, *_, large = trial.sweep("window", "window", model="glove", symmetric=True)
    return f"Window {large.run.window} vs {small.run.window}", large, small


@claim(
    15,
    "Small and left-only windows favour syntactic analogies.",
    "From the smallest window to the largest, the semantic gain is ahead of the syntactic gain. At the "
    "largest, left-only is ahead of symmetric in syntactic accuracy.",
)
def small_windows_are_syntactic(trial: Trial) -> None:
    label, large, small = _window_ends(trial)

    def left_only() -> int:
        left = trial.run("window", model="glove", symmetric=False, window=large.run.window)
        return trial.gap(
            f"Left-only vs symmetric window {large.run.window}, syntactic", left, large, SYNTACTIC
        ).against()

    trial.part(
        "Small windows favour syntactic analogies.", lambda: _semantic_gains_more(trial, label, large, small)
    )
    trial.part("Left-only windows do.", left_only)


@claim(
    16,
    "Larger windows help semantic analogies.",
    "The largest symmetric window is ahead of the smallest in semantic accuracy.",
)
def large_windows_are_semantic(trial: Trial) -> int:
    label, large, small = _window_ends(trial)
    return trial.gap(f"{label}, semantic", large, small, SEMANTIC).against()


def _by_corpus_size(trial: Trial) -> list[Result]:
    return sorted((r for r in trial.runs("corpus", model="glove") if r.tokens), key=lambda r: r.tokens or 0)


@claim(
    17,
    "Syntactic accuracy rises steadily with corpus size.",
    "Each corpus is ahead of the last one that is at least a sixth smaller. Nested samples are used if "
    "the study has them.",
)
def syntax_grows(trial: Trial) -> int:
    runs = _by_corpus_size(trial)
    families: dict[str | None, list[Result]] = {}
    for result in runs:
        families.setdefault((result.corpus and result.corpus.sample_of) or result.run.corpus, []).append(
            result
        )
    nested = max(families.values(), key=len, default=[])
    steps: list[Result] = []
    for result in nested if len(nested) > 1 else runs:
        if not steps or (result.tokens or 0) >= 1.2 * (steps[-1].tokens or 0):
            steps.append(result)
    measure = on_shared_questions(SYNTACTIC, steps)
    return all_of(
        trial.gap(
            f"{size(more.tokens)} vs {size(less.tokens)} tokens, syntactic", more, less, measure
        ).against()
        for less, more in pairwise(steps)
    )


@claim(
    18,
    "Semantic accuracy does not follow size: Wikipedia beats the larger Gigaword.",
    "Wikipedia is ahead of Gigaword in semantic accuracy. Other corpora of those genres do not decide it.",
)
def wikipedia_beats_news(trial: Trial) -> None:
    def of_genre(genre: str) -> list[Result]:
        return [r for r in _by_corpus_size(trial) if r.corpus and r.corpus.genre == genre]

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
        label = " vs ".join(trial.results.corpus_label(result.run.corpus or "") for result in among[-1])
        trial.evidence += [r.corpus.caveat for r in among[-1] if r.corpus and r.corpus.caveat]
        return trial.gap(f"{label}, semantic", *among[-1], on_shared_questions(SEMANTIC, among[-1])).against()

    trial.part("Wikipedia beats Gigaword.", partial(ahead, real))
    if pairs and not real:
        trial.part("This study's encyclopaedia beats its news corpus.", partial(ahead, pairs), aside=True)
