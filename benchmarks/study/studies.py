"""The studies of one Snakemake process. Each is planned once, when a rule first asks about it."""

import atexit
import os
import pickle
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from glove_core.errors import GloveError
from glove_core.machine.resources import usable_threads

from .. import migration, paths
from . import failures, starting, workarounds
from .file.loading import (
    find_study,
    load_study,
    read_max_minutes,
    read_options,
    study_files,
    study_name,
)
from .launching import snakemake_command, wait_for
from .locking import locked
from .rows import Row, trainings
from .work import Work

# Snakemake reads the rules again in a cluster's jobs and for `run:`. This variable names the folder in which
# those find the sources as their run resolved them, so that no edit and no other run can reach them.
SOURCES_FOLDER = "GLOVE_SOURCES_FOLDER"
_LOGIN_NODE_CORES = 4


class Studies:
    def __init__(self, config: dict[str, Any], workflow: workarounds.Workflow) -> None:
        self.workflow, self.files, self.default = workflow, study_files(), "paper"
        self._work: dict[str, Work] = {}
        self._by_key: dict[tuple[str, str], Any] = {}
        self._asked: set[Row] = set()
        self._until_exit = ExitStack()
        atexit.register(self._until_exit.close)
        self._is_job = SOURCES_FOLDER in os.environ and Path(os.environ[SOURCES_FOLDER]).is_dir()
        with workarounds.refusing():
            self._options, self.max_minutes = read_options(config), read_max_minutes(config)
            if not self._is_job:
                self._until_exit.enter_context(_sources_folder())
                if "study" in config:
                    path = find_study(str(config["study"]))
                    self.default = study_name(path)
                    self.files[self.default] = path

    def __getitem__(self, study: str) -> Work:
        if study not in self._work:
            with workarounds.refusing():
                memory = workarounds.limit_local_memory(self.workflow)
                if self._is_job:
                    self._work[study] = Work(pickle.loads(_saved(study).read_bytes()))
                else:
                    self._work[study] = self._plan(study, memory)
        return self._work[study]

    def find(self, study: str, key: str) -> Any:
        """The batch, shard, corpus, counting, training or row that has this key."""
        if (study, key) not in self._by_key:  # the first time, and whenever a checkpoint has completed rows
            self._by_key |= {(study, name): thing for name, thing in _by_key(self[study]).items()}
        if (study, key) not in self._by_key:
            with workarounds.refusing():
                raise GloveError(f"the study {study} has nothing called {key!r}")
        return self._by_key[study, key]

    def source(self, study: str, row: Row) -> Path:
        """The file from which a row's record is taken. The forecast covers the rows asked for here."""
        self._asked.add(row)
        return self[study].source(row)

    def on_start(self) -> None:
        for work in self._work.values():
            asked = [row for row in work.to_make if row in self._asked]
            starting.show_forecast(work, asked, workarounds.local_cores(self.workflow))

    def on_error(self) -> None:
        for work in [] if self._is_job else self._work.values():
            starting.build_unfinished(work)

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
        return work

    def _snakemake(self, *arguments: str | Path) -> None:
        """Runs the rules from within this run, under its lock. A job that fails there will fail here too."""
        cores = workarounds.local_cores(self.workflow) or min(usable_threads(), _LOGIN_NODE_CORES)
        subprocess.run([*snakemake_command(), "--cores", str(cores), *arguments], capture_output=True)


def make(work: Work, targets: list[Path], cores: int, log: Path) -> None:
    """Runs the rules for these files, from outside Snakemake. The caller has locked and checked the study."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with _sources_folder(), log.open("a") as file:
        _save(work)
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
    found += [row.counting for row in table.descriptions.values()]
    shards = {key: shard for corpus in table.corpora for key, shard in corpus.keyed_shards.items()}
    return {each.key: each for each in found} | {row.name: row for row in table.rows} | shards
