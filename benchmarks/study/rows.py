"""The rows of a study's table of runs, and the counts and models that they share.

An *id* follows from names and settings, and names a run for its readers. A *key* also follows from the
content of the sources and from the recipes, and names the files that jobs write.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from glove_baselines import Method
from glove_core.fields import as_flags

from .. import paths
from ..data.checksums import short_hash
from ..parameters import is_whitened_here
from ..records import Fingerprint, PlannedSearch, Run
from ..search.proposing import Question
from ..search.space import Edges
from ..sections import Params
from ..steps.recipes import RECIPES
from .batches import Batch
from .corpora import Corpus
from .file.schema import Table1Spec
from .sources import Data


@dataclass(frozen=True, eq=False)
class Counting:
    corpus: Corpus
    window: int
    symmetric: bool = True
    options: Params = field(default_factory=dict)  # other settings of `glove count`, if not the default

    @property
    def settings(self) -> Params:
        return {"window": self.window, "symmetric": self.symmetric, **self.options}

    @property
    def id(self) -> str:
        return f"{self.corpus.identity.id}-{self._in_words}"

    @property
    def key(self) -> str:
        return paths.COUNTING_KEY.format(**self.wildcards)

    @property
    def wildcards(self) -> dict[str, str]:
        counting = f"{self._in_words}-v{RECIPES['count']}"
        return {"study": self.corpus.study, "corpus": self.corpus.key, "counting": counting}

    def path(self, pattern: str) -> Path:
        return Path(pattern.format(**self.wildcards))

    def input(self, name: str) -> Path:
        return self.path((paths.CORPUS_INPUTS | paths.COUNTS_INPUTS)[name])

    @property
    def _in_words(self) -> str:
        options = "".join(f"-{name}-{value}" for name, value in self.options.items())
        return f"window{self.window}{'' if self.symmetric else '-left'}{options}"


@dataclass(frozen=True, eq=False)
class Queries:
    """The words of the study's analogy and similarity sets."""

    sets: list[Data]
    keep_case: bool

    @cached_property
    def key(self) -> str:
        return short_hash([data.batch.key for data in self.sets if data.batch], self.keep_case)

    def batches(self, task: str) -> list[Batch | None]:
        return [data.batch for data in self.sets if data.task == task]


@dataclass(frozen=True, eq=False)
class Training:
    method_name: str
    method: Method | None  # a rule alone declares nothing
    rule_hash: str | None  # of a user's rule
    counting: Counting
    dim: int
    seed: int
    params: Params
    timing_threads: int | None  # set if it trains on the clock
    snapshots: tuple[int, ...] = ()  # the points at which a timed training saves vectors
    queries: Queries | None = None  # if its rule asks for them

    @property
    def corpus(self) -> Corpus:
        return self.counting.corpus

    @property
    def has_window(self) -> bool:
        return not self.method or self.method.window != "none"

    @property
    def reads(self) -> list[str]:
        if self.method:
            return list(self.method.reads)
        return [*paths.CORPUS_INPUTS, *paths.COUNTS_INPUTS, *(["queries"] if self.queries else [])]

    @property
    def settings(self) -> dict[str, Any]:
        window = {"window": self.counting.window, "symmetric": self.counting.symmetric}
        settings = {"dim": self.dim, "seed": self.seed, **(window if self.has_window else {}), **self.params}
        if self.snapshots and self.method and self.method.snapshots:
            settings[self.method.snapshots] = max(self.snapshots)
        return settings

    @property
    def flags(self) -> list[str]:
        """Its settings as a command line, less those that shaped its counts."""
        own = {name: value for name, value in self.settings.items() if name not in self.counting.options}
        return as_flags(self.method.params, own) if self.method else []

    @property
    def recipes(self) -> dict[str, int | str]:
        stages = ["encode"]
        if paths.COUNTS_INPUTS.keys() & self.reads:
            stages.append("count")
        if paths.EXPORTS.intersection(self.reads):
            stages.append("export")
        recipes: dict[str, int | str] = {stage: RECIPES[stage] for stage in stages}
        recipes["train"] = self.method.recipe if self.method else 0
        if self.rule_hash:
            recipes["rule"] = self.rule_hash
        if self.queries:
            recipes["queries"] = self.queries.key
        return recipes

    @cached_property
    def id(self) -> str:
        source = self.counting.id if self.has_window else self.corpus.identity.id
        timed = self.timing_threads or False
        return self._named(self.method_name, source, self.dim, self.seed, self.params, timed)

    @cached_property
    def key(self) -> str:
        return self._named(self.id, self.corpus.identity.content, self.recipes)

    @property
    def folder(self) -> Path:
        pattern = paths.TIMED_MODEL if self.timing_threads else paths.model(self.method_name)
        return Path(pattern.format(study=self.corpus.study, key=self.key))

    def input(self, name: str) -> Path:
        if self.queries and name == "queries":
            return Path(paths.QUERIES.format(study=self.corpus.study, key=self.queries.key))
        return self.counting.input(name)

    def _named(self, *shaping: object) -> str:
        return f"{self.corpus.name}-{self.dim}d-{short_hash(*shaping)}"


@dataclass(frozen=True, eq=False)
class Point:
    """One combination of a grid's values."""

    model: str
    corpus: Corpus
    dim: int
    seed: int
    settings: Params  # over the model's own: its method's parameters, `window` and `symmetric`
    timed: bool = False
    shared: tuple[Corpus, ...] = ()  # it also answers the questions that all these can


@dataclass(frozen=True, eq=False, kw_only=True)
class Row:
    """One record that the study asks for."""

    part: str
    id: str
    fingerprint: Fingerprint
    unavailable: str | None = None

    # Two plans of a study, with a source and without it, have most of their rows in common.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Row) and (self.part, self.key) == (other.part, other.key)

    def __hash__(self) -> int:
        return hash(self.key)

    @property
    def name(self) -> str:
        return f"{self.part}/{self.id}"

    @cached_property
    def key(self) -> str:
        return f"{self.id}-{short_hash(self.fingerprint.model_dump())}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Description(Row):
    """A corpus's sizes, and for the main one Table 1."""

    counting: Counting
    table1: Table1Spec | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Evaluation(Row):
    """A run, and the sets that it is scored on."""

    run: Run
    sets: list[Data]
    options: Params  # those of its tasks
    held_out: list[Data]  # for a trial: the test sets, whose items it is not scored on
    point: Point | None = None
    training: Training | None = None
    supplied: Data | None = None
    # A row that waits for some of its settings has no training until `RunTable.completed` gives them. They
    # come from a preset, from the winner of this search, or from this place in a round's proposals.
    search: "Search | None" = None
    round: "Round | None" = None
    place: int = 0

    def waiting_for(self, *sources: object) -> "Evaluation":
        """The row without its training, and with a fingerprint of what its settings will follow from."""
        inputs = short_hash(self.fingerprint.inputs, *sources)
        return replace(
            self, fingerprint=self.fingerprint.model_copy(update={"inputs": inputs}), training=None
        )

    @property
    def tried(self) -> Params:
        """A trial's settings, as its search gave them."""
        return self.point.settings if self.point else {}

    @property
    def whiten(self) -> float:
        if self.training and is_whitened_here(self.training.method):
            return float(str(self.run.params.get("whiten", 0)))
        return 0

    @property
    def shared(self) -> tuple[Corpus, ...]:
        return self.point.shared if self.point else ()

    @property
    def vector_files(self) -> list[Path]:
        """Its vectors are the sum of these."""
        if not self.training:
            return []
        method = self.training.method
        names = method.sums[str(self.run.params["vectors"])] if method and method.sums else ["vectors"]
        return [self.training_file(name) for name in names]

    def training_file(self, name: str) -> Path:
        assert self.training
        return self.training.folder / "-".join([name, *map(str, self.training.snapshots)])


@dataclass(frozen=True, eq=False, kw_only=True)
class Round(Row):
    """Some trials whose settings are proposed together. Its file stays in the history."""

    question: Question
    earlier: list[Evaluation] = field(repr=False)  # each has its own round, with all that came before it
    stand_ins: list[Params]  # for each trial, until it is proposed


@dataclass(frozen=True, eq=False, kw_only=True)
class Search(Row):
    """One model's trials. Its record names the winner."""

    trials: list[Evaluation]
    final_trials: int
    stand_in: Params  # for the winner, until there is one
    edges: dict[str, Edges]  # for each setting that is searched

    @property
    def first_deciding(self) -> int:
        """The place of the first trial that can win."""
        return len(self.trials) - self.final_trials if self.final_trials else 0

    @property
    def planned(self) -> PlannedSearch:
        rounds = list(dict.fromkeys(trial.round for trial in self.trials))
        return PlannedSearch(
            key=self.id,
            trials=[trial.id for trial in self.trials],
            rounds=[rounds.index(trial.round) + 1 for trial in self.trials],
            final_trials=self.final_trials,
            edges=self.edges,
            by_task=True,
        )


def trainings(rows: Iterable[Evaluation]) -> dict[str, Training]:
    """The models that these rows need, by key. A timed one gets the snapshots of all its rows."""
    found: dict[str, Training] = {}
    for training in (row.training for row in rows if row.training):
        snapshots = {*training.snapshots, *found.get(training.key, training).snapshots}
        found[training.key] = replace(training, snapshots=tuple(sorted(snapshots)))
    return found
