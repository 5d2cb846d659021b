"""Which rows one invocation makes: those of the part that is asked for, less those that are published."""

import json
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from functools import cached_property
from math import ceil
from pathlib import Path

from glove_core.errors import GloveError
from glove_core.presets import CorpusSize

from .. import paths
from ..data.checksums import file_of
from ..experiments import meaning
from ..records import Choice, Plan, Proposals, Run
from ..report.artifacts import Artifact
from ..sections import Params
from ..tasks.registry import TASKS
from .corpora import Corpus
from .file.schema import SELECTING_TASKS, LoadedStudy
from .file.validation import suggest
from .forecast.costs import size_of
from .published import published_plans, published_records
from .rows import Counting, Description, Evaluation, Row, Search
from .runs import RunTable
from .sources import Sources


class Work:
    def __init__(self, sources: Sources) -> None:
        self.loaded, self.table = sources.loaded, RunTable(sources)
        self.root = Path(paths.ROOT.format(study=self.loaded.name))
        self.published_plans = published_plans(self.loaded)
        self.published = published_records(self.table, self.published_plans)
        self.part = self._part()
        self.wanted = [row for row in self.part if row not in self.published]
        self.to_make = [row for row in self.wanted if self._can_make(row)]

    @classmethod
    def of(cls, loaded: LoadedStudy) -> "Work":
        plans = reversed(published_plans(loaded).values())
        return cls(Sources(loaded, {}, {name: each for plan in plans for name, each in plan.sources.items()}))

    def without(self, unreachable: Mapping[str, str]) -> "Work":
        """The same work, less these sources too."""
        sources = self.table.sources
        if unreachable.items() <= sources.unreachable.items():
            return self
        return Work(Sources(self.loaded, sources.unreachable | dict(unreachable), sources.published))

    def remaking(self, rows: Collection[Row]) -> "Work":
        """The work of making just these rows, although they are published."""
        work = copy(self)
        work.published = {row: path for row, path in self.published.items() if row not in rows}
        work.wanted = work.to_make = list(rows)
        return work

    @property
    def subjects(self) -> set[str]:
        """The sources that the wanted rows depend on, whether they can be had or not."""
        table, found = self.table, set[str]()
        for row in self.wanted:
            if isinstance(row, Description):
                found.add(row.counting.corpus.subject)
            elif isinstance(row, Evaluation):
                sets = [data for data in table.sources.sets if TASKS[data.task].part == row.part]
                found |= {data.subject for data in (*sets, *row.sets, *row.held_out, row.supplied) if data}
                if row.point:
                    found.add(row.point.corpus.subject)
        for name, rows in table.experiments.items():
            if meaning(name).shared_questions and not {*rows}.isdisjoint(self.wanted):
                found |= {row.point.corpus.subject for row in rows if row.point}
        return found

    def source(self, row: Row) -> Path:
        """The file from which a row's record is taken."""
        return self.published.get(row) or Path(
            paths.history(row.part).format(study=self.loaded.name, key=row.key)
        )

    def selected(self, search: Search) -> Params | None:
        """The settings of its winner, once it has one."""
        if not (path := self.source(search)).exists():
            return None
        choice = Choice.load(path)
        return choice.settings or search.trials[choice.trial - 1].tried

    def completed(self, row: Evaluation) -> Evaluation:
        """The row with all its settings. A guess stands in for those that a checkpoint has yet to give."""
        if row.training or not row.point:
            return row
        return self.table.completed(row, self._chosen(row), _size(row.point.corpus))

    def _chosen(self, row: Evaluation) -> Params:
        if row.search:
            winner = self.selected(row.search)
            return row.search.stand_in if winner is None else winner
        if row.round:
            path = self.source(row.round)
            proposed = Proposals.load(path).settings if path.exists() else row.round.stand_ins
            return proposed[row.place]
        return {}

    def needed_by(self, artifact: Artifact) -> list[Row]:
        """The rows that an artifact shows, if they are published or are to be made."""
        table = self.table
        runs = [row for name in artifact.experiments for row in table.experiments.get(name, [])]
        rows: list[Row] = [*runs, *(row.search for row in runs if row.search)]
        if artifact.reads_trials:
            for search in table.searches.values():
                rows += [search, *search.trials]
        if artifact.reads_corpora:
            rows += self._descriptions(runs, with_main=True)
        had = {*self.published, *self.to_make}
        return [row for row in dict.fromkeys(rows) if row in had]

    def with_needs(self, runs: list[Evaluation], with_main: bool = True) -> list[Row]:
        """These runs, the searches for their settings, and their corpora's records."""
        searches = [row.search for row in runs if row.search and row.search not in self.published]
        trials = [trial for search in searches for trial in search.trials]
        return list(dict.fromkeys([*runs, *searches, *trials, *self._descriptions(runs, with_main)]))

    def why_unavailable(self, row: Row) -> str | None:
        if row in self.published:
            return None
        if isinstance(row, Evaluation) and row.search:
            return row.unavailable or self.why_unavailable(row.search)
        return row.unavailable

    @cached_property
    def plan_file(self) -> Path:
        """Where the plan waits until a job copies it to the results."""
        return file_of(self.plan.model_dump_json() + "\n")

    @cached_property
    def plan(self) -> Plan:
        """What the report needs to know of the whole study."""
        table, study, sources = self.table, self.table.study, self.table.sources
        reasons = {data.name: data.unavailable for data in sources.sets}
        reasons |= {row.id: reason for row in table.evaluations if (reason := self.why_unavailable(row))}
        runs: dict[str, Run] = {}
        for row in table.evaluations:
            runs.setdefault(row.id, row.run)
        known = any(data.name in TASKS[data.task].datasets for data in sources.sets)
        identities = {
            c.subject: c.identity for c in table.corpora if c.published or not c.planned.unavailable
        }
        identities |= {data.subject: sources.vectors_identity(name) for name, data in sources.vectors.items()}
        return Plan(
            study=self.loaded.name,
            title=study.title or self.loaded.name,
            findings=study.findings,
            compare_with_paper=known if study.compare_with_paper is None else study.compare_with_paper,
            main_corpus=table.main.name if table.main else None,
            corpora=[
                row.counting.corpus.planned.model_copy(update={"unavailable": self.why_unavailable(row)})
                for row in table.descriptions.values()
            ],
            runs=list(runs.values()),
            experiments={name: [row.id for row in rows] for name, rows in table.experiments.items()},
            datasets={task: [data.name for data in sources.sets if data.task == task] for task in TASKS},
            unavailable={name: reason for name, reason in reasons.items() if reason},
            development={
                task: [data.name for data in sources.development if data.task == task]
                for task in SELECTING_TASKS
            },
            searches={model: search.planned for model, search in table.searches.items()},
            credits=list(sources.credits.values()),
            config=self.loaded.config,
            fingerprints={row.name: row.fingerprint for row in table.rows},
            sources=identities,
            unreachable=sources.unreachable,
        )

    def _can_make(self, row: Row) -> bool:
        return not self.why_unavailable(row) and (not isinstance(row, Evaluation) or bool(row.sets))

    def _part(self) -> list[Row]:
        table, options = self.table, self.loaded.options
        _check_names("model", options.only_models, [row.run.model for row in table.evaluations])
        _check_names(
            "experiment", options.only_experiments, [name for name, rows in table.experiments.items() if rows]
        )
        _check_names("corpus", options.only_corpora, [*self._corpus_names()])
        runs = [
            row
            for name in options.only_experiments or table.experiments
            for row in table.experiments[name]
            if (not options.only_models or row.run.model in options.only_models) and self._is_on_corpora(row)
        ]
        if options.partial and not runs:
            lists = {"of": options.only_models, "in": options.only_experiments, "on": options.only_corpora}
            asked = " ".join(f"{word} {' or '.join(names)}" for word, names in lists.items() if names)
            raise GloveError(f"there is no run {asked}", "A part is the runs that match every list.")
        return self.with_needs(runs, with_main=not options.partial)

    def _corpus_names(self) -> dict[str, Corpus]:
        """The corpora that runs are on, also by the names of those that they stand in for."""
        named = {corpus.name: corpus for corpus in self.table.corpora}
        specs = self.table.study.corpora.items()
        return {name: named[spec.stand_in] for name, spec in specs if spec.stand_in in named} | named

    def _is_on_corpora(self, row: Evaluation) -> bool:
        """Whether it needs only the corpora that are asked for. A row without one goes with the main one."""
        if not (names := self.loaded.options.only_corpora):
            return True
        needed = {row.point.corpus, *row.shared} if row.point else {self.table.main}
        return needed <= {self._corpus_names()[name] for name in names}

    def _descriptions(self, runs: Iterable[Evaluation], with_main: bool) -> list[Description]:
        corpora = [self.table.main if with_main else None, *(row.point.corpus for row in runs if row.point)]
        return [self.table.descriptions[corpus.name] for corpus in corpora if corpus]


def _size(corpus: Corpus) -> CorpusSize:
    if (path := corpus.path(paths.KEPT_SIZE)).exists():
        return CorpusSize(**json.loads(path.read_bytes()))
    estimate = size_of(Counting(corpus, window=1))
    return CorpusSize(ceil(estimate.tokens) or 1, ceil(estimate.words) or 1)


def _check_names(what: str, names: list[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise GloveError(f"the study runs no {what} called {name!r}", suggest(name, dict.fromkeys(known)))
