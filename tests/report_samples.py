"""A made-up study with a record for every experiment. With its scores, no part of any claim fails."""

import csv
import zlib
from pathlib import Path

import numpy as np

from glove_benchmarks.experiments import meaning
from glove_benchmarks.records import (
    CorpusRecord,
    Credit,
    Plan,
    PlannedCorpus,
    Provenance,
    Ratios,
    Run,
    RunRecord,
    Stage,
    record_path,
)
from glove_benchmarks.report.results import Results
from glove_benchmarks.scores import Score, pack_replicates

SIMILARITY = {"ws353": 353, "mc": 30, "rg": 65, "scws": 2003, "rw": 2034}
PROVENANCE = Provenance(
    commit="0123abc",
    versions={"python": "3.11"},
    processor="Test CPU",
    cores=2,
    date="2020-01-01",
    checksums={"text.txt": "ab" * 32},
)
_GLOVE = {"iterations": 50, "x_max": 100.0, "alpha": 0.75, "update_rule": "2014", "vectors": "sum"}
_WORD2VEC = {"negatives": 10, "hierarchical_softmax": False, "epochs": 1}
_MODELS = {
    "glove": ("GloVe", "glove", "paper", _GLOVE),
    "sg": ("Skip-gram", "word2vec", "paper", _WORD2VEC | {"architecture": "sg"}),
    "cbow": ("CBOW", "word2vec", "paper", _WORD2VEC | {"architecture": "cbow"}),
    "svd-l": ("SVD-L", "svd", "paper", {"transform": "log"}),
    "svd-s": ("SVD-S", "svd", "paper", {"transform": "sqrt"}),
    "svd": ("SVD", "svd", "paper", {"transform": "none"}),
    "ppmi": ("PPMI-SVD", "svd", "tuned", {"transform": "ppmi"}),
    "discrete": ("Discrete", "none", "paper", {}),
}
_CORPORA = {"wiki": 6_000_000_000, "part": 1_500_000_000, "news": 1_600_000_000}


class Study:
    """Change `levels`, `runs`, `corpora` or `plan`, then `write` it."""

    def __init__(self) -> None:
        self.runs, self.levels, self.experiments, self.unfinished = {}, {}, {}, set()
        self.corpora = {name: _corpus(name, tokens) for name, tokens in _CORPORA.items()}
        self.plan = {
            "study": "sample",
            "title": "A made-up study",
            "main_corpus": "wiki",
            "corpora": [
                PlannedCorpus(name="wiki", label="Wikipedia", genre="encyclopaedia"),
                PlannedCorpus(
                    name="part",
                    label="Some Wikipedia",
                    genre="encyclopaedia",
                    sample_of="wiki",
                    paper_name="Wiki2014",
                ),
                PlannedCorpus(name="news", label="News Crawl", genre="news", stand_in=True),
            ],
            "datasets": {"analogy": ["google"], "similarity": [*SIMILARITY], "ner": ["conll2003", "ace"]},
            "unavailable": {"ace": "it needs a licence"},
            "credits": [Credit(name="text", credit="Made up for the tests", terms="MIT")],
            "config": {"dim": 300},
        }
        for model, level in {"svd": 10, "svd-s": 30, "svd-l": 40, "cbow": 50, "sg": 55, "glove": 60}.items():
            self.add("table2 table3", model, model, level)
        self.add("table2 table3", "ppmi", "ppmi", 30, similarity=62)
        for model, level in {"discrete": 84, "svd": 85, "cbow": 86, "glove": 89}.items():
            self.add("table4", f"{model}-ner", model, level, dim=None if model == "discrete" else 50)
        for seed, level in ((1, 60), (2, 60.2)):
            self.add("seeds", f"seed-{seed}", "glove", level, seed=seed)
        for dim, level in ((50, 40), (200, 58), (600, 60)):
            self.add("dimension", f"dim-{dim}", "glove", level, dim=dim)
        self.add("window", "window-2", "glove", 45, window=2, semantic=40, syntactic=50)
        self.add("window", "window-10", "glove", 60, semantic=65, syntactic=55)
        self.add("window", "left-2", "glove", 44, window=2, symmetric=False, semantic=36, syntactic=52)
        self.add("window", "left-10", "glove", 62, symmetric=False, semantic=65, syntactic=59)
        self.add("corpus scale", "on-part", "glove", 50, corpus="part")
        self.add("corpus", "on-news", "glove", 45, corpus="news", semantic=40, syntactic=50)
        self.add("scale", "svd-l-on-part", "svd-l", 45, corpus="part")
        self.include("corpus scale alpha x_max vectors", "glove")
        self.include("scale", "svd-l")
        for iterations, level in ((1, 30), (5, 54), (20, 59), (50, 60)):
            self.add(
                "iterations", f"after-{iterations}", "glove", level, iterations=iterations, seconds=iterations
            )
        for model, level, seconds in (("cbow", 50, 1), ("sg", 55, 3)):
            for negatives, loss in ((1, 4), (10, 0), (20, 3)):
                timed = {"negatives": negatives, "seconds": seconds * (2 + negatives)}
                self.add("negatives", f"{model}-{negatives}", model, level - loss, **timed)
            self.add("softmax", f"{model}-softmax", model, level - 5, hierarchical_softmax=True)
            self.include("softmax", model)
        self.add("alpha", "alpha-1", "glove", 57, alpha=1.0)
        self.add("x_max", "x_max-10", "glove", 59.5, x_max=10.0)
        self.add("vectors", "word", "glove", 57, vectors="word", semantic=54, syntactic=59.5)
        self.add("vectors", "context", "glove", 57.2, vectors="context")
        self.add("ner_negatives", "cbow-5-ner", "cbow", 88, negatives=5, dim=50)
        self.include("ner_negatives", "cbow-ner")

    def add(self, experiments, id, model, level, **changes):
        """A run that scores `level` on everything that `changes` does not name."""
        scored = ("semantic", "syntactic", "similarity", "cosine", "3cosmul", "seconds", "coverage")
        self.levels[id] = {"level": level} | {name: changes.pop(name) for name in scored if name in changes}
        label, method, kind, params = _MODELS.get(model, (model, model, "user", {}))
        fields = {"label": label, "method": method, "kind": kind, "corpus": "wiki", "dim": 300, "window": 10}
        fields |= {"symmetric": True, "seed": 1} | {
            k: changes.pop(k) for k in Run.model_fields if k in changes
        }
        self.runs[id] = Run(id=id, model=model, params=params | changes, **fields)
        self.include(experiments, id)

    def include(self, experiments, id):
        for experiment in experiments.split():
            self.experiments.setdefault(experiment, []).append(id)

    def write(self, folder: Path) -> Results:
        plan = Plan(runs=list(self.runs.values()), experiments=self.experiments, **self.plan)
        _store(plan, folder / "plan.json")
        for name, corpus in self.corpora.items():
            _store(corpus, record_path(folder, "corpus", name))
        for part, id in {(meaning(name).part, id) for name, ids in self.experiments.items() for id in ids}:
            if id not in self.unfinished:
                _store(self._record(id, part), record_path(folder, part, id))
        return Results.load(folder)

    def _record(self, id, part):
        levels, datasets = self.levels[id], self.plan["datasets"]
        level, scores = levels["level"], []

        def score(task, dataset, subset, value, total, protocol="paper"):
            scored = round(total * levels.get("coverage", 0.9))
            scores.append(made_up_score(id, task, dataset, subset, protocol, value, scored, total))

        if part == "ner":
            for subset in ("dev", "test", "test/PER"):
                score("ner", datasets["ner"][0], subset, level, 5000)
        else:
            for name in datasets["analogy"]:
                for subset, total in (("all", 19544), ("semantic", 8869), ("syntactic", 10675)):
                    for protocol in ("paper", "common"):
                        score("analogy", name, subset, levels.get(subset, level), total, protocol)
                score("analogy", name, "all", levels.get("3cosmul", level - 3), 19544, "3cosmul")
                scores.append(
                    made_up_score(id, "analogy", name, "all", "unknown-wrong", level * 0.9, 19544, 19544)
                )
            for name in datasets["similarity"]:
                value = levels.get("similarity", level)
                score("similarity", name, "all", value + 2, SIMILARITY.get(name, 100))
                score(
                    "similarity",
                    name,
                    "all",
                    levels.get("cosine", value),
                    SIMILARITY.get(name, 100),
                    "cosine",
                )
        seconds = levels.get("seconds", 9)
        stages = [Stage(name="train", seconds=seconds, cpu_seconds=2 * seconds, peak_bytes=2**28, threads=2)]
        return RunRecord(run=self.runs[id], scores=scores, stages=stages, provenance=PROVENANCE)


def _store(stored, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(stored.model_dump_json(), encoding="utf-8")


def made_up_score(id, task, dataset, subset, protocol, value, scored, total):
    """Intervals are 2 points either side, but most of that is shared: paired differences are good to 0.7."""
    # RandomState draws the same numbers in every version of numpy, which the report's stored hash relies on.
    shared = np.random.RandomState(0).normal(size=100)
    own = np.random.RandomState(zlib.crc32(f"{id} {protocol}".encode())).normal(scale=0.25, size=100)
    return Score(
        **{"model": id, "task": task, "dataset": dataset, "subset": subset, "protocol": protocol},
        **{"value": value, "low": value - 2, "high": value + 2, "scored": scored, "total": total},
        replicates=pack_replicates(value + shared + own),
        items=f"{dataset} {subset} {scored}",
    )


def _corpus(name, tokens):
    ratios = Ratios(
        targets=("ice", "steam"),
        probes=["solid", "gas", "water", "fashion"],
        cells=[[400, 100, 6000, 40], [20, 800, 2000, 20]],
        row_sums=[2e6, 1e6],
    )
    return CorpusRecord(
        **{"name": name, "tokens": tokens, "vocabulary": 10_000, "window": 10, "nonzeros": 10**7},
        total_count=5.0 * tokens,
        ratios=ratios,
        rank_counts=[(2**power, 1e8 * 2 ** (-1.2 * power)) for power in range(24)],
        growth=[(tokens // 2**power, round(1e7 * 2 ** (-0.78 * power))) for power in range(5, -1, -1)],
        stages=[Stage(name="encode", seconds=4), Stage(name="count", seconds=2, cpu_seconds=3, threads=2)],
        provenance=PROVENANCE,
    )


def read_tsv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def small_study() -> Study:
    """Tables 2 to 4 alone, whose empty figures are quick to draw."""
    study = Study()
    study.experiments = {name: ids for name, ids in study.experiments.items() if name.startswith("table")}
    study.corpora["wiki"].rank_counts = study.corpora["wiki"].growth = []
    return study
