"""The claims that compare GloVe with other methods, or that are about those methods."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from ...tasks.registry import TASKS
from ..formatting import size
from ..labels import curve_name
from ..measures import dataset_title
from ..noise import Gap
from ..results import Measure, Result, distinct
from .verdicts import (
    MODELS,
    OVERALL,
    PAPER_SCALE,
    SIMILARITY,
    Check,
    all_of,
    claim,
    on_shared_questions,
    outcome_of,
    require,
    scored_by_all,
)

_NER = [Measure("ner", name, "test") for name in TASKS["ner"].paper_sets]
_CONLL = _NER[0]
_TOO_SMALL = "The claim is about billions of tokens, and this study has fewer."


def _six_models(check: Check, table: str) -> list[Result]:
    """The paper's models on one corpus and at one dimension, GloVe first."""
    rival = check.run(table, model="sg")
    return [check.run(table, model=model, corpus=rival.run.corpus, dim=rival.run.dim) for model in MODELS]


def _name(result: Result) -> str:
    return f"{result.run.label} (tiled)" if result.setting("engine") == "tiled" else result.run.label


def _versus(check: Check, a: Result, b: Result, measure: Measure) -> Gap:
    where = "" if measure == OVERALL else f" on {dataset_title(measure.dataset)}"
    return check.gap(f"{_name(a)} vs {_name(b)}{where}", a, b, measure)


def _ahead(check: Check, a: Result, b: Result, measure: Measure) -> int:
    return _versus(check, a, b, measure).against()


@claim(
    8,
    "On one corpus, analogy accuracy ranks GloVe, Skip-gram, CBOW, SVD-L, SVD-S, SVD.",
    "GloVe is ahead of each of the others, and each of those is ahead of the next.",
)
def ranking(check: Check) -> None:
    glove, *rivals = _six_models(check, "table2")
    check.part("GloVe leads.", lambda: all_of(_ahead(check, glove, rival, OVERALL) for rival in rivals))
    for a, b in pairwise(rivals):
        check.part(f"{a.run.label} beats {b.run.label}.", partial(_ahead, check, a, b, OVERALL))


@claim(
    9,
    "From 6B to 42B tokens GloVe gains, while SVD-L loses.",
    "GloVe is ahead on the larger corpus and SVD-L on the smaller, which must have at least 1B tokens.",
)
def only_glove_scales(check: Check) -> None:
    def moves(model: str, direction: int) -> int:
        runs = sorted(check.runs("scale", model=model), key=lambda result: result.tokens or 0)
        require(len(runs) > 1)
        less, more = runs[0], runs[-1]
        label = f"{more.run.label}, {size(more.tokens)} vs {size(less.tokens)} tokens"
        gap = check.gap(label, more, less, on_shared_questions(OVERALL, runs))
        require((less.tokens or 0) >= PAPER_SCALE, _TOO_SMALL)
        return direction * gap.against()

    check.part("GloVe gains.", partial(moves, "glove", 1))
    check.part("SVD-L loses.", partial(moves, "svd-l", -1))


@claim(
    10,
    "3CosMul is nearly always worse than the additive rule.",
    "3CosAdd is ahead for at least four in five rows of Table 2. It fails if 3CosMul is ahead for more "
    "than one in five.",
)
def addition_beats_multiplication(check: Check) -> int:
    multiplied = OVERALL._replace(protocol="3cosmul")
    runs = [result for result in check.runs("table2") if result.value(multiplied) is not None]
    require(runs)
    outcomes = [
        check.gap(f"{_name(r)}, 3CosAdd vs 3CosMul", r, r, OVERALL, multiplied).against() for r in runs
    ]
    return outcome_of(holds=5 * outcomes.count(1) >= 4 * len(runs), fails=5 * outcomes.count(-1) > len(runs))


@claim(
    11,
    "PPMI does well on similarity and very badly on analogies.",
    "GloVe is ahead of PPMI-SVD by over a quarter of its own accuracy, and on no similarity set by plain "
    "cosine. It fails if the lead is clearly less, or if GloVe is ahead on most sets.",
)
def ppmi_is_lopsided(check: Check) -> None:
    def with_glove(table: str) -> tuple[Result, Result]:
        ppmi = check.run(table, transform="ppmi")
        return check.run(table, model="glove", corpus=ppmi.run.corpus, dim=ppmi.run.dim), ppmi

    def does_well() -> int:
        pair = with_glove("table3")
        behind = [_ahead(check, *pair, measure) > 0 for measure in scored_by_all(SIMILARITY, pair)]
        require(behind)
        return outcome_of(holds=not any(behind), fails=2 * sum(behind) > len(behind))

    def does_badly() -> int:
        glove, ppmi = with_glove("table2")
        return _versus(check, glove, ppmi, OVERALL).against((glove.value(OVERALL) or 0) / 4)

    check.part("It does well on similarity.", does_well)
    check.part("It does very badly on analogies.", does_badly)


@claim(
    12,
    "GloVe leads on word similarity, and at 42B tokens it beats the 100B-token CBOW* on all five sets.",
    "By plain cosine, GloVe has the top score of the six models on all sets but one, and is ahead on at "
    "least one. It fails if the best rival is ahead on two. That takes a corpus of at least 1B tokens. With "
    "both large models, GloVe is ahead on every set.",
)
def glove_leads_on_similarity(check: Check) -> None:
    def leads(least_tokens: int) -> int:
        glove, *rivals = _six_models(check, "table3")
        require((glove.tokens or 0) >= least_tokens, _TOO_SMALL)
        measures = scored_by_all(SIMILARITY, [glove, *rivals])
        require(len(measures) > 1, "Fewer than two of the paper's five sets were scored.")
        gaps = [_versus(check, glove, _best(rivals, measure), measure) for measure in measures]
        clear = [gap.against() for gap in gaps]
        behind = sum(gap.value < 0 for gap in gaps)
        return outcome_of(holds=behind <= 1 and 1 in clear, fails=clear.count(-1) > 1)

    def beats_news() -> int:
        rows = check.runs_where("table3", lambda row: _is_glove(row) or row.run.paper_row == "CBOW*")
        crawl = [row for row in rows if _is_glove(row) and 30e9 <= (row.tokens or 0) <= 60e9]
        news = [row for row in rows if not _is_glove(row)]
        require(crawl and news, "The study does not have both GloVe at 42B tokens and CBOW*.")
        return all_of(
            _ahead(check, crawl[0], news[0], m) for m in scored_by_all(SIMILARITY, [crawl[0], news[0]])
        )

    check.part("On billions of tokens, GloVe leads the paper's models.", partial(leads, PAPER_SCALE))
    check.part("At 42B tokens it beats CBOW*.", beats_news)
    if any(
        (row.tokens or 0) < PAPER_SCALE for row in check.results.finished("table3") if row.run.model == "sg"
    ):
        check.part("GloVe leads on this study's smaller corpus.", partial(leads, 0), aside=True)


def _is_glove(result: Result) -> bool:
    return result.run.model == "glove" or result.run.paper_row == "GloVe"


def _is_in_paper(result: Result) -> bool:
    return result.run.follows_paper or result.run.paper_row is not None


def _best(runs: Sequence[Result], measure: Measure) -> Result:
    return max(runs, key=lambda result: result.value(measure) or 0)


@claim(
    13,
    "GloVe improves NER over discrete features and beats other vectors, except HPCA on the CoNLL test set.",
    "GloVe is ahead of discrete features and of the paper's other vectors on the CoNLL test set, and on "
    "ACE and MUC-7.",
)
def glove_leads_on_ner(check: Check) -> None:
    rows = check.runs_where("table4", lambda r: _is_in_paper(r) or _is_glove(r) or r.is_discrete)
    candidates = sorted(filter(_is_glove, rows), key=lambda r: (r.run.kind != "paper", r.run.dim != 50))
    require(candidates)
    glove, discrete = candidates[0], check.run("table4", method="none")
    rivals = [row for row in rows if not row.is_discrete and not _is_glove(row)]

    def beats(others: Sequence[Result], measure: Measure) -> int:
        require(others, "There are no other vectors to beat.")
        require(
            glove.value(measure) is not None, f"The study has no scores on {dataset_title(measure.dataset)}."
        )
        others = [other for other in others if (other.run.paper_row, measure) != ("HPCA", _CONLL)]
        return all_of(_ahead(check, glove, other, measure) for other in others)

    check.part("On CoNLL, GloVe improves on discrete features.", partial(beats, [discrete], _CONLL))
    check.part("On CoNLL, it beats the other vectors.", partial(beats, rivals, _CONLL))
    for measure in _NER[1:]:
        check.part(
            f"It does both on {dataset_title(measure.dataset)}.", partial(beats, [discrete, *rivals], measure)
        )


@claim(
    19,
    "word2vec gets worse beyond about 10 negative samples.",
    "For both CBOW and Skip-gram, 10 negatives are ahead of the most that were tried.",
)
def negatives_peak(check: Check) -> None:
    def gets_worse(model: str) -> int:
        engines = [result.setting("engine") for result in check.runs("negatives", model=model)]
        require(engines)
        # The one with more points, since the other may have only a few to tie the two together.
        engine = max(["gensim", "tiled"], key=engines.count)
        most = check.sweep("negatives", "negatives", model=model, engine=engine)[-1]
        require(most.setting("negatives") > 10, "The sweep does not go beyond 10 negatives.")
        ten = check.run("negatives", model=model, engine=engine, negatives=10)
        label = f"{_name(ten)}, 10 vs {most.setting('negatives')} negatives"
        return check.gap(label, ten, most, OVERALL).against()

    check.part("CBOW gets worse.", partial(gets_worse, "cbow"))
    check.part("Skip-gram gets worse.", partial(gets_worse, "sg"))


@claim(
    20,
    "For the same corpus, vocabulary, window and training time, GloVe beats word2vec, sooner and in the end.",
    "GloVe is ahead of the best point of each curve of one-pass word2vec, both within the time that the "
    "point took, counting included, and at its last iteration. It is behind in that time only if it is "
    "still behind at its next snapshot.",
)
def glove_is_sooner_and_better(check: Check) -> None:
    def compare(glove: Result, rival: Result) -> int:
        passes = f" and {epochs} passes" if (epochs := rival.setting("epochs") or 1) > 1 else ""
        label = (
            f"GloVe after {glove.setting('iterations')} iterations ({glove.seconds:,.0f} s) vs "
            f"{curve_name(rival)} with {rival.setting('negatives')} negatives{passes} "
            f"({rival.seconds:,.0f} s)"
        )
        return check.gap(label, glove, rival, OVERALL).against()

    snapshots = check.sweep("iterations", "iterations", model="glove")

    def best_points(experiment: str) -> list[Result]:
        rivals = check.runs(experiment, method="word2vec")
        require(rivals, f"The study has no experiment `{experiment}`.")
        runs = [run for row in (*snapshots, *rivals) for run in row.repeats or [row]]
        machines = {
            (r.record.provenance.processor, r.training.threads) for r in runs if r.record and r.training
        }
        require(len(machines) == 1, "The runs were not all timed on one processor and thread count.")
        shared = {(r.run.corpus, r.run.dim, r.run.window) for r in runs}
        require(len(shared) == 1, "The runs do not share one corpus, dimension and window.")
        curves = distinct(map(curve_name, rivals))
        return [_best([rival for rival in rivals if curve_name(rival) == name], OVERALL) for name in curves]

    def in_its_time(best: Result) -> int:
        in_time = [snapshot for snapshot in snapshots if snapshot.seconds <= best.seconds]
        later = snapshots[len(in_time) :]
        outcome = compare(in_time[-1], best) if in_time else 0
        # The curves may cross between two snapshots, which are far apart.
        return min(compare(later[0], best), 0) if later and outcome < 1 else outcome

    def in_the_end(best: Result) -> int:
        return compare(snapshots[-1], best)

    def against_all(test: Callable[[Result], int], experiment: str) -> int:
        return all_of(map(test, best_points(experiment)))

    # More passes tune word2vec, and GloVe here is untuned, so they decide nothing.
    for experiment, rival in ("negatives", "one pass of word2vec"), ("passes", "word2vec with more passes"):
        for when, test in ("In the same time", in_its_time), ("In the end", in_the_end):
            statement = f"{when}, GloVe beats {rival}."
            check.part(statement, partial(against_all, test, experiment), aside=experiment == "passes")
    check.evidence.append(
        "Time compares implementations as much as methods. "
        "The tiled engine is built as this GloVe is, and gensim is not."
    )


@claim(
    21,
    "Negative sampling usually beats hierarchical softmax.",
    "Negative sampling is ahead for each architecture.",
)
def negatives_beat_softmax(check: Check) -> None:
    with_softmax = check.runs("softmax", hierarchical_softmax=True)
    require(with_softmax)
    for softmax in with_softmax:
        architecture = softmax.setting("architecture")
        sampled = check.run("softmax", architecture=architecture, hierarchical_softmax=False)
        gap = check.gap(
            f"{sampled.run.label}, negative sampling vs hierarchical softmax", sampled, softmax, OVERALL
        )
        check.part(f"It does for {sampled.run.label}.", gap.against)


@claim(
    22,
    "For NER, CBOW with 5 negative samples is slightly better than with 10.",
    "5 is ahead of 10 in F1 on the CoNLL test set.",
)
def five_negatives_for_ner(check: Check) -> int:
    five, ten = (check.run("ner_negatives", negatives=negatives) for negatives in (5, 10))
    return check.gap(f"{_name(five)}, 5 vs 10 negatives on CoNLL", five, ten, _CONLL).against()
