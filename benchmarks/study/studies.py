"""The studies of one Snakemake process. Each is planned once, when a rule first asks about it."""

import atexit
import os
import pickle
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any

from glove_core.errors import GloveError
from glove_core.files.cache import forget_refusals
from glove_core.machine.resources import usable_threads

from .. import migration, paths
from ..report.artifacts import Artifact
from . import failures, starting, workarounds
from .file.loading import (
    find_study,
    load_study,
    read_options,
    read_site,
    study_files,
    study_name,
)
from .forecast.resources import Node
from .interim import worth_building
from .launching import snakemake_command, wait_for
from .locking import locked
from .milestones import Milestone, milestones
from .rows import Row, trainings
from .work import Work

# Snakemake reads the rules again in a cluster's jobs and for `run:`. This variable names the folder in which
# those find the sources as their run resolved them, so that no edit and no other run can reach them.
SOURCES_FOLDER = "GLOVE_SOURCES_FOLDER"
_LOGIN_NODE_CORES, _NODE_CORES = 4, 32  # of a cluster


class Studies:
    def __init__(self, config: dict[str, Any], workflow: workarounds.Workflow) -> None:
        self.workflow, self.files, self.default = workflow, study_files(), "paper"
        self.planned: dict[str, Work] = {}
        self._milestones: dict[str, list[Milestone]] = {}
        self._interim_builds: dict[str, int] = {}
        self._by_key: dict[tuple[str, str], Any] = {}
        # What the targets have turned out to need.
        self.asked_rows: set[Row] = set()
        self.asked_files: dict[str, set[Path]] = defaultdict(set)
        self._until_exit = ExitStack()
        atexit.register(self._until_exit.close)
        self.is_job = SOURCES_FOLDER in os.environ and Path(os.environ[SOURCES_FOLDER]).is_dir()
        with workarounds.refusing():
            self._options, self.site = read_options(config), read_site(config)
            if not self.is_job:
                self._until_exit.enter_context(_sources_folder())
                if "study" in config:
                    path = find_study(str(config["study"]))
                    self.default = study_name(path)
                    self.files[self.default] = path

    @cached_property
    def node(self) -> Node:
        cores = workarounds.given_cores(self.workflow)
        if cores and (memory := workarounds.limit_local_memory(self.workflow)):
            return Node(cores, memory)
        return Node.of(cores or _NODE_CORES, self.site.node_memory)

    def __getitem__(self, study: str) -> Work:
        if study not in self.planned:
            with workarounds.refusing():
                memory = workarounds.limit_local_memory(self.workflow)
                if self.is_job:
                    self.planned[study] = Work(pickle.loads(_saved(study).read_bytes()))
                else:
                    self.planned[study] = self._plan(study, memory)
        return self.planned[study]

    def find(self, study: str, key: str) -> Any:
        """The batch, shard, corpus, counting, training or row that has this key."""
        if (study, key) not in self._by_key:  # the first time, and whenever a checkpoint has completed rows
            for work in dict.fromkeys([self[study], *(each.work for each in self.milestones(study))]):
                self._by_key = {(study, name): thing for name, thing in _by_key(work).items()} | self._by_key
        if (study, key) not in self._by_key:
            with workarounds.refusing():
                raise GloveError(f"the study {study} has nothing called {key!r}")
        return self._by_key[study, key]

    def source(self, study: str, row: Row) -> Path:
        """The file from which a row's record is taken."""
        self.asked_rows.add(row)
        return self[study].source(row)

    def artifact_rows(self, study: str, artifact: Artifact) -> list[Row]:
        self.asked_files[study].add(self[study].root / artifact.files[0])
        return self[study].needed_by(artifact)

    def milestones(self, study: str) -> list[Milestone]:
        if study not in self._milestones:
            self._milestones[study] = milestones(self[study])
        return self._milestones[study]

    def interim_builds(self, study: str) -> int:
        """How many milestones end with a build of the tables so far. It holds for the whole run."""
        if study not in self._interim_builds:
            self._interim_builds[study] = worth_building(self.milestones(study))
        return self._interim_builds[study]

    def finish_without(self, study: str, lost: dict[str, str]) -> bool:
        """Builds what was asked for, less these sources. True if that works."""
        work = self.planned[study] = self[study].without(lost)
        _save(work)
        starting.remove_outdated(work)
        return self._snakemake(*self.asked_files[study])

    def _plan(self, study: str, memory: int | None) -> Work:
        running = workarounds.runs_jobs(self.workflow)
        work = Work.of(load_study(self.files.get(study) or find_study(study), self._options))
        if running:
            self._until_exit.enter_context(locked(study))
        if corpora := migration.earlier_corpora(work.table, offline=not running):
            starting.say(
                f"An earlier release made {work.root}. Encoding its text again, to see what can be kept."
            )
            _save(work)
            with nullcontext() if running else locked(study):
                migration.take_over(work.table, corpora, self._snakemake)
        work = starting.checked(work, memory=memory, offline=not running)
        _save(work)
        if running:
            starting.remove_outdated(work)
            failures.forget_hopeless_trials(work)
            starting.follow_moved_files(work)
            starting.show_terms(work)
            forget_refusals()
        return work

    def _snakemake(self, *arguments: str | Path) -> bool:
        """Runs the rules from within this run, under its lock, and returns whether every job worked."""
        cores = workarounds.local_cores(self.workflow) or min(usable_threads(), _LOGIN_NODE_CORES)
        command = [*snakemake_command(), "--cores", str(cores), *map(str, arguments)]
        return not subprocess.run(command, capture_output=True).returncode


def make(work: Work, targets: list[Path], cores: int, log: Path) -> None:
    """Runs the rules for these files, from outside Snakemake. The caller has locked and checked the study."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with _sources_folder(), log.open("a") as file:
        _save(work)
        forget_refusals()
        wait_for([*snakemake_command(), "--cores", str(cores), *map(str, targets)], file)


@contextmanager
def _sources_folder() -> Iterator[None]:
    Path(paths.STATE).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=Path(paths.STATE).absolute()) as folder:
        os.environ[SOURCES_FOLDER] = folder
        yield


def _saved(study: str) -> Path:
    return Path(os.environ[SOURCES_FOLDER], f"{study}.pickle")


def _save(work: Work) -> None:
    _saved(work.loaded.name).write_bytes(pickle.dumps(work.table.sources))


def _by_key(work: Work) -> dict[str, object]:
    table = work.table
    models = trainings(work.completed(row) for row in table.evaluations)
    found: list[Any] = [*table.rows, *table.batches, *table.corpora, *models.values()]
    found += [row.round for row in table.evaluations if row.round]
    found += [model.counting for model in models.values()]
    found += [model.queries for model in models.values() if model.queries]
    found += [row.counting for row in table.descriptions.values()]
    shards = {key: shard for corpus in table.corpora for key, shard in corpus.keyed_shards.items()}
    return {each.key: each for each in found} | {row.name: row for row in table.rows} | shards
