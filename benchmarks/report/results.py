"""A study's plan and whichever of its records exist."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from glove_core.errors import GloveError

from ..experiments import meaning
from ..migration import upgraded_plan
from ..records import CorpusRecord, Plan, PlannedCorpus, Run, RunRecord, Stage, read_record, record_path
from ..scores import MAIN_PROTOCOL, Score
from ..seeds import mean_score

NOT_RUN = "not run yet"


class Measure(NamedTuple):
    """Which score: one column of a table."""

    task: str
    dataset: str
    subset: str = "all"
    protocol: str = MAIN_PROTOCOL


@dataclass(frozen=True, eq=False)
class Result:
    """A run, and its record if it has finished. With `repeats`, it has the mean scores of several seeds."""

    run: Run
    record: RunRecord | None
    corpus: PlannedCorpus | None
    corpus_record: CorpusRecord | None
    unavailable: str | None  # why it cannot be run here
    scores: list[Score]
    planned: Run  # as the plan has it: a selected model's lacks the selected settings
    repeats: tuple["Result", ...] = ()  # every seed's own, if there are several

    @property
    def tokens(self) -> int | None:
        if self.run.trained_on:
            return None
        return self.corpus_record.tokens if self.corpus_record else self.run.stated_tokens

    @property
    def is_discrete(self) -> bool:
        """Whether it is the row that is scored with no vectors."""
        return self.run.method == "none"

    @property
    def is_waiting(self) -> bool:
        return any(not each.record and not each.unavailable for each in self.repeats or [self])

    @property
    def why_missing(self) -> str | None:
        return None if self.record else self.unavailable or NOT_RUN

    @property
    def training(self) -> Stage | None:
        return _stage(self.record, "train")

    @property
    def counting(self) -> Stage | None:
        """What GloVe's counts took: a timed run's own, which it made alone, or else the corpus's."""
        if self.run.method != "glove":
            return None
        return _stage(self.record, "count") or _stage(self.corpus_record, "count")

    @property
    def seconds(self) -> float:
        """How long the vectors took to make, from the token ids that every method starts with."""
        return self.training.seconds + (self.counting.seconds if self.counting else 0) if self.training else 0

    @cached_property
    def _by_measure(self) -> dict[Measure, Score]:
        return {Measure(s.task, s.dataset, s.subset, s.protocol): s for s in reversed(self.scores)}

    def score(self, measure: Measure) -> Score | None:
        return self._by_measure.get(measure)

    def value(self, measure: Measure) -> float | None:
        score = self.score(measure)
        return score.value if score else None

    def setting(self, name: str) -> Any:
        return self.run.setting(name)


def values(results: Iterable[Result], measure: Measure) -> list[float]:
    """The value of this score for each result that has it."""
    return [value for result in results if (value := result.value(measure)) is not None]


def by_seeds(results: Iterable[Result]) -> list[list[Result]]:
    """The results, in groups that differ by seed alone."""
    groups: dict[str, list[Result]] = {}
    for result in results:
        key = json.dumps(result.planned.model_dump(exclude={"id", "label", "seed"}), sort_keys=True)
        groups.setdefault(key, []).append(result)
    return list(groups.values())


def _pooled(repeats: list[Result]) -> Result:
    if len(repeats) == 1:
        return repeats[0]
    first, *others = [each for each in repeats if each.record] or repeats
    columns = (
        [score, *(other.score(measure) for other in others)] for measure, score in first._by_measure.items()
    )
    scores = [mean_score([*filter(None, column)]) for column in columns if all(column)]
    return replace(first, scores=scores[::-1], repeats=tuple(repeats))


def _stage(record: RunRecord | CorpusRecord | None, name: str) -> Stage | None:
    return next((stage for stage in record.stages if stage.name == name), None) if record else None


def read_plan(folder: Path) -> Plan:
    path = folder / "plan.json"
    if not path.is_file():
        remedy = "Name the results folder of a study, such as results/demo."
        raise GloveError("there is no plan.json here", remedy, path=folder)
    plan = Plan.load(path)
    named = [*plan.experiments.values(), *(search.trials for search in plan.searches.values())]
    if unknown := {id for ids in named for id in ids} - {run.id for run in plan.runs}:
        cause = f"the plan names a run that it does not describe ({min(unknown)})"
        raise GloveError(cause, "Run the study again.", path=path)
    return upgraded_plan(plan, folder)


class Results:
    def __init__(self, folder: Path, plan: Plan) -> None:
        self.folder, self.plan = folder, plan
        self._runs = {run.id: run for run in plan.runs}
        self._rows: dict[str, list[Result]] = {}
        self._read = cache(read_record)

    @classmethod
    def load(cls, folder: Path) -> "Results":
        return cls(folder, read_plan(folder))

    @property
    def caveat(self) -> str | None:
        """What a reader must know before anything else."""
        if self.plan.findings:
            return None
        return "This study is too small for findings: it shows that the pipeline runs, and tests no claim."

    def rows(self, experiment: str) -> list[Result]:
        """The experiment's rows, finished or not. Runs that differ by seed alone are one row."""
        if experiment not in self._rows:
            self._rows[experiment] = [_pooled(repeats) for repeats in by_seeds(self.runs(experiment))]
        return self._rows[experiment]

    def runs(self, experiment: str) -> list[Result]:
        return [
            self._result(id, meaning(experiment).part) for id in self.plan.experiments.get(experiment, [])
        ]

    def record(self, part: str, id: str) -> Any:
        """The record of that name, if it was made from what the plan asks for."""
        record = self._read(self.folder, part, id)
        return record if record and self.plan.shows(f"{part}/{id}", record) else None

    def choice(self, model: str) -> int | None:
        """The number of the model's winning trial, or None until its search has ended."""
        search = self.plan.searches[model]
        if not (choice := self.record("choice", search.key)):
            return None
        if choice.trial > len(search.trials):
            path = record_path(self.folder, "choice", search.key)
            raise GloveError(
                "the record names a trial that the plan lacks", "Delete it and run again.", path=path
            )
        return choice.trial

    def trials(self, model: str) -> list[Result]:
        return [self._result(id, "trial") for id in self.plan.searches[model].trials]

    def finished(self, experiment: str) -> list[Result]:
        return [result for result in self.rows(experiment) if result.record]

    def by_part(self) -> dict[tuple[str, str], Result]:
        """Every run of every experiment, once for each record that it should leave."""
        return {
            (meaning(experiment).part, result.run.id): result
            for experiment in self.plan.experiments
            for result in self.runs(experiment)
        }

    def corpus(self, name: str | None) -> CorpusRecord | None:
        return self.record("corpus", name) if name else None

    def corpora(self) -> list[CorpusRecord]:
        """The finished records of the main corpus and of those that runs were trained on."""
        names = [self.plan.main_corpus, *(result.run.corpus for result in self.by_part().values())]
        return [record for name in dict.fromkeys(names) if (record := self.corpus(name))]

    def planned_corpus(self, name: str | None) -> PlannedCorpus | None:
        return next((corpus for corpus in self.plan.corpora if corpus.name == name), None)

    def corpus_label(self, name: str) -> str:
        corpus = self.planned_corpus(name)
        if corpus is None:
            return name
        if corpus.stand_in and "stand-in" not in corpus.label:
            return f"{corpus.label} (stand-in)"
        return corpus.label

    def why_empty(self, *experiments: str) -> str:
        """Why these experiments have nothing to show."""
        planned = [result for experiment in experiments for result in self.runs(experiment)]
        if not planned:
            return "The study does not include these runs."
        reasons = distinct(result.why_missing for result in planned)
        return f"Results are missing: {'; '.join(reasons or ['no test item could be scored']).rstrip('.')}."

    def missing_points(self, *experiments: str) -> str:
        """A caption's last sentence, if some of these runs have no result."""
        complete = all(result.record for experiment in experiments for result in self.runs(experiment))
        return "" if complete else f" Not every point is here. {self.why_empty(*experiments)}"

    def why_no_corpus(self) -> str:
        corpus = self.planned_corpus(self.plan.main_corpus)
        if corpus is None:
            return "The study has no corpus."
        return f"The corpus has no counts: {(corpus.unavailable or NOT_RUN).rstrip('.')}."

    def _result(self, id: str, part: str) -> Result:
        run, record = self._runs[id], self.record(part, id)
        corpus = self.planned_corpus(run.corpus)
        corpus_record = None if part == "trial" else self.corpus(run.corpus)
        unavailable = self.plan.unavailable.get(run.id) or (corpus.unavailable if corpus else None)
        # A record that another study published may have a set that this one selects on, or leaves out.
        sets = self.plan.development if part == "trial" else self.plan.datasets
        stored = record.scores if record else []
        scores = [score for score in stored if score.dataset in sets.get(score.task, ())]
        return Result(_completed(run, record), record, corpus, corpus_record, unavailable, scores, run)


def _completed(run: Run, record: RunRecord | None) -> Run:
    """The run, with the settings that a search or a preset chose, if it has a record to state them."""
    if run.kind != "selected" and "preset" not in run.params:
        return run
    if record:
        return run.model_copy(update=record.run.model_dump(include={"id", "window", "params", "changes"}))
    return run.model_copy(
        update={"changes": [name for name in run.changes if run.settings.get(name) is not None]}
    )


def distinct(items: Iterable[Any]) -> list[Any]:
    """Each item but None once, in order."""
    return [item for item in dict.fromkeys(items) if item is not None]
