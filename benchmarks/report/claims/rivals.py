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
    Trial,
    all_of,
    claim,
    on_shared_questions,
    require,
    scored_by_all,
)

_NER = [Measure("ner", name, "test") for name in TASKS["ner"].paper_sets]
_CONLL = _NER[0]
_TOO_SMALL = "The claim is about billions of tokens, and this study has fewer."


def _six_models(trial: Trial, table: str) -> list[Result]:
    """The paper's models on one corpus and at one dimension, GloVe first."""
    rival = trial.run(table, model="sg")
    return [trial.run(table, model=model, corpus=rival.run.corpus, dim=rival.run.dim) for model in MODELS]


def _name(result: Result) -> str:
    return result.run.label + " (tiled)" * (result.setting("engine") == "tiled")


def _versus(trial: Trial, a: Result, b: Result, measure: Measure) -> Gap:
    where = "" if measure == OVERALL else f" on {dataset_title(measure.dataset)}"
    return trial.gap(f"{_name(a)} vs {_name(b)}{where}", a, b, measure)


def _ahead(trial: Trial, a: Result, b: Result, measure: Measure) -> int:
    return _versus(trial, a, b, measure).against()


@claim(
    8,
    "On one corpus, analogy accuracy ranks GloVe, Skip-gram, CBOW, SVD-L, SVD-S, SVD.",
    "GloVe is ahead of each of the others, and each of those is ahead of the next.",
)
def ranking(trial: Trial) -> None:
    glove, *rivals = _six_models(trial, "table2")
    trial.part("GloVe leads.", lambda: all_of(_ahead(trial, glove, rival, OVERALL) for rival in rivals))
    for a, b in pairwise(rivals):
        trial.part(f"{a.run.label} beats {b.run.label}.", partial(_ahead, trial, a, b, OVERALL))


@claim(
    9,
    "From 6B to 42B tokens GloVe gains, while SVD-L loses.",
    "GloVe is ahead on the larger corpus and SVD-L on the smaller, which must have at least 1B tokens.",
)
def only_glove_scales(trial: Trial) -> None:
    def moves(model: str, direction: int) -> int:
        runs = sorted(trial.runs("scale", model=model), key=lambda result: result.tokens or 0)
        require(len(runs) > 1)
        less, more = runs[0], runs[-1]
        label = f"{more.run.label}, {size(more.tokens)} vs {size(less.tokens)} tokens"
        gap = trial.gap(label, more, less, on_shared_questions(OVERALL, runs))
        require((less.tokens or 0) >= PAPER_SCALE, _TOO_SMALL)
        return direction * gap.against()

    trial.part("GloVe gains.", partial(moves, "glove", 1))
    trial.part("SVD-L loses.", partial(moves, "svd-l", -1))


@claim(
    10,
    "3CosMul is nearly always worse than the additive rule.",
    "3CosAdd is ahead for at least four in five rows of Table 2. It fails if 3CosMul is ahead for more "
    "than one in five.",
)
def addition_beats_multiplication(trial: Trial) -> int:
    multiplied = OVERALL._replace(protocol="3cosmul")
    runs = [result for result in trial.runs("table2") if result.value(multiplied) is not None]
    require(runs)
    outcomes = [
        trial.gap(f"{_name(r)}, 3CosAdd vs 3CosMul", r, r, OVERALL, multiplied).against() for r in runs
    ]
    return (5 * outcomes.count(1) >= 4 * len(runs)) - (5 * outcomes.count(-1) > len(runs))


@claim(
    11,
    "PPMI does well on similarity and very badly on analogies.",
    "GloVe is ahead of PPMI-SVD by over a quarter of its own accuracy, and on no similarity set by plain "
    "cosine. It fails if the lead is clearly less, or if GloVe is ahead on most sets.",
)
def ppmi_is_lopsided(trial: Trial) -> None:
    def with_glove(table: str) -> tuple[Result, Result]:
        ppmi = trial.run(table, transform="ppmi")
        return trial.run(table, model="glove", corpus=ppmi.run.corpus, dim=ppmi.run.dim), ppmi

    def does_well() -> int:
        pair = with_glove("table3")
        behind = [_ahead(trial, *pair, measure) > 0 for measure in scored_by_all(SIMILARITY, pair)]
        require(behind)
        return (not any(behind)) - (2 * sum(behind) > len(behind))

    def does_badly() -> int:
        glove, ppmi = with_glove("table2")
        return _versus(trial, glove, ppmi, OVERALL).against((glove.value(OVERALL) or 0) / 4)

    trial.part("It does well on similarity.", does_well)
    trial.part("It does very badly on analogies.", does_badly)


@claim(
    12,
    "GloVe leads on word similarity, and at 42B tokens it beats the 100B-token CBOW* on all five sets.",
    "By plain cosine, GloVe has the top score of the six models on all sets but one, and is ahead on at "
    "least one. It fails if the best rival is ahead on two. That takes a corpus of at least 1B tokens. With "
    "both large models, GloVe is ahead on every set.",
)
def glove_leads_on_similarity(trial: Trial) -> None:
    def leads(least_tokens: int) -> int:
        glove, *rivals = _six_models(trial, "table3")
        require((glove.tokens or 0) >= least_tokens, _TOO_SMALL)
        measures = scored_by_all(SIMILARITY, [glove, *rivals])
        require(len(measures) > 1, "Fewer than two of the paper's five sets were scored.")
        gaps = [_versus(trial, glove, _best(rivals, measure), measure) for measure in measures]
        clear = [gap.against() for gap in gaps]
        return (sum(gap.value < 0 for gap in gaps) <= 1 and 1 in clear) - (clear.count(-1) > 1)

    def beats_news() -> int:
        rows = trial.runs_where("table3", lambda row: _is_glove(row) or row.run.paper_row == "CBOW*")
        crawl = [row for row in rows if _is_glove(row) and 30e9 <= (row.tokens or 0) <= 60e9]
        news = [row for row in rows if not _is_glove(row)]
        require(crawl and news, "The study does not have both GloVe at 42B tokens and CBOW*.")
        return all_of(
            _ahead(trial, crawl[0], news[0], m) for m in scored_by_all(SIMILARITY, [crawl[0], news[0]])
        )

    trial.part("On billions of tokens, GloVe leads the paper's models.", partial(leads, PAPER_SCALE))
    trial.part("At 42B tokens it beats CBOW*.", beats_news)
    if any(
        (row.tokens or 0) < PAPER_SCALE for row in trial.results.finished("table3") if row.run.model == "sg"
    ):
        trial.part("GloVe leads on this study's smaller corpus.", partial(leads, 0), aside=True)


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
def glove_leads_on_ner(trial: Trial) -> None:
    rows = trial.runs_where("table4", lambda r: _is_in_paper(r) or _is_glove(r) or r.is_discrete)
    candidates = sorted(filter(_is_glove, rows), key=lambda r: (r.run.kind != "paper", r.run.dim != 50))
    require(candidates)
    glove, discrete = candidates[0], trial.run("table4", method="none")
    rivals = [row for row in rows if not row.is_discrete and not _is_glove(row)]

    def beats(others: Sequence[Result], measure: Measure) -> int:
        require(others, "There are no other vectors to beat.")
        require(
            glove.value(measure) is not None, f"The study has no scores on {dataset_title(measure.dataset)}."
        )
        others = [other for other in others if (other.run.paper_row, measure) != ("HPCA", _CONLL)]
        return all_of(_ahead(trial, glove, other, measure) for other in others)

    trial.part("On CoNLL, GloVe improves on discrete features.", partial(beats, [discrete], _CONLL))
    trial.part("On CoNLL, it beats the other vectors.", partial(beats, rivals, _CONLL))
    for measure in _NER[1:]:
        trial.part(
            f"It does both on {dataset_title(measure.dataset)}.", partial(beats, [discrete, *rivals], measure)
        )


@claim(
    19,
    "word2vec gets worse beyond about 10 negative samples.",
    "For both CBOW and Skip-gram, 10 negatives are ahead of the most that were tried.",
)
def negatives_peak(trial: Trial) -> None:
    def gets_worse(model: str) -> int:
        engines = [result.setting("engine") for result in trial.runs("negatives", model=model)]
        require(engines)
        # The one with more points, since the other may have only a few to tie the two together.
        engine = max(["gensim", "tiled"], key=engines.count)
        most = trial.sweep("negatives", "negatives", model=model, engine=engine)[-1]
        require(most.setting("negatives") > 10, "The sweep does not go beyond 10 negatives.")
        ten = trial.run("negatives", model=model, engine=engine, negatives=10)
        label = f"{_name(ten)}, 10 vs {most.setting('negatives')} negatives"
        return trial.gap(label, ten, most, OVERALL).against()

    trial.part("CBOW gets worse.", partial(gets_worse, "cbow"))
    trial.part("Skip-gram gets worse.", partial(gets_worse, "sg"))


@claim(
    20,
    "For the same corpus, vocabulary, window and training time, GloVe beats word2vec, sooner and in the end.",
    "GloVe is ahead of the best point of each of Figure 4's other curves, both within the time that the "
    "point took, counting included, and at its last iteration. It is behind in that time only if it is "
    "still behind at its next snapshot.",
)
def glove_is_sooner_and_better(trial: Trial) -> None:
    def compare(glove: Result, rival: Result) -> int:
        passes = f" and {epochs} passes" if (epochs := rival.setting("epochs") or 1) > 1 else ""
        label = (
            f"GloVe after {glove.setting('iterations')} iterations ({glove.seconds:,.0f} s) vs "
            f"{curve_name(rival)} with {rival.setting('negatives')} negatives{passes} "
            f"({rival.seconds:,.0f} s)"
        )
        return trial.gap(label, glove, rival, OVERALL).against()

    snapshots = trial.sweep("iterations", "iterations", model="glove")

    def best_points(experiment: str) -> list[Result]:
        rivals = trial.runs(experiment, method="word2vec")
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

    def against_all(test: Callable[[Result], int], experiment: str) -> int:
        return all_of(map(test, best_points(experiment)))

    for experiment, rival in ("negatives", "one pass of word2vec"), ("passes", "word2vec with more passes"):
        trial.part(f"In the same time, GloVe beats {rival}.", partial(against_all, in_its_time, experiment))
        in_the_end = partial(compare, snapshots[-1])
        trial.part(f"In the end, GloVe beats {rival}.", partial(against_all, in_the_end, experiment))
    trial.evidence.append(
        "Time compares implementations as much as methods. "
        "The tiled engine is built as this GloVe is, and gensim is not."
    )


@claim(
    21,
    "Negative sampling usually beats hierarchical softmax.",
    "Negative sampling is ahead for each architecture. A win for each side is inconclusive.",
)
def negatives_beat_softmax(trial: Trial) -> int:
    outcomes = []
    for softmax in trial.runs("softmax", hierarchical_softmax=True):
        architecture = softmax.setting("architecture")
        sampled = trial.run("softmax", architecture=architecture, hierarchical_softmax=False)
        gap = trial.gap(
            f"{sampled.run.label}, negative sampling vs hierarchical softmax", sampled, softmax, OVERALL
        )
        trial.part(f"It does for {sampled.run.label}.", gap.against)
        outcomes.append(gap.against())
    return 0 if {1, -1} <= set(outcomes) else all_of(outcomes)


@claim(
    22,
    "For NER, CBOW with 5 negative samples is slightly better than with 10.",
    "5 is ahead of 10 in F1 on the CoNLL test set.",
)
def five_negatives_for_ner(trial: Trial) -> int:
    five, ten = (trial.run("ner_negatives", negatives=negatives) for negatives in (5, 10))
    return trial.gap(f"{_name(five)}, 5 vs 10 negatives on CoNLL", five, ten, _CONLL).against()
