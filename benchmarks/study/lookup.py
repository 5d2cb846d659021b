"""What the rules look things up in. A study is planned once, when Snakemake first asks about it."""

import json
import os
import shutil
import sys
import sysconfig
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from snakemake.exceptions import WorkflowError

from glove_baselines.method import Input
from glove_core.errors import GloveError
from glove_core.files.output import write_text

from ..records import Choice
from . import invocation, rows
from .folder import StudyFolder
from .inputs import short_hash
from .loading import find_study, looks_like_a_study, read_max_minutes, read_options, study_files, study_name
from .plan import RunPlan
from .rows import Artifact
from .starting import REFUSED, build_unfinished, say, start
from .upgrade import last_run, upgrade
from .validation import suggest

# Snakemake reads the rules again in a cluster's jobs and for `run:`. This variable names the folder in which
# those find the plan that their run made, so that no edit and no other run can reach them.
PLAN_FOLDER = "GLOVE_PLAN_FOLDER"
_OWN_FILES = Path(".snakemake", "glove")

Wildcards = Any
R = TypeVar("R", bound=rows.Row)


class _Copied(rows.Row):
    """A row with no inputs, for the rule that `copy_published` runs in place of. Snakemake asks both."""

    def __getattr__(self, name: str) -> list[Path]:
        return []


class Table(Generic[R]):
    """Called with a job's wildcards, it gives the job's row."""

    def __init__(self, plans: "Plans", name: str) -> None:
        self._plans, self._name = plans, name
        self.resources = {
            "mem_mb": lambda wildcards, attempt: self(wildcards).megabytes(attempt),
            "disk_mb": lambda wildcards: self(wildcards).disk_megabytes,
            "runtime": lambda wildcards, threads, attempt: min(
                self(wildcards).minutes(threads, attempt), plans.max_minutes
            ),
        }

    def __call__(self, wildcards: Wildcards) -> R:
        planned = self._plans.rows(wildcards.study)
        table: dict[str, R] = getattr(planned, self._name)
        if wildcards.key in table:
            return table[wildcards.key]
        for copy in planned.copies.values():
            if copy.output.stem == wildcards.key:
                return cast(R, _Copied(output=copy.output))
        with refusing():
            raise GloveError(f"the study {wildcards.study} has no {wildcards.key!r} among its {self._name}")


class Plans:
    def __init__(self, config: dict[str, Any]) -> None:
        self._rows: dict[str, rows.Rows] = {}
        self._files, self.default = study_files(), "paper"
        _put_commands_on_path()
        if PLAN_FOLDER not in os.environ or not Path(os.environ[PLAN_FOLDER]).is_dir():
            _OWN_FILES.mkdir(parents=True, exist_ok=True)
            self._own_folder = tempfile.TemporaryDirectory(dir=_OWN_FILES.absolute())
            os.environ[PLAN_FOLDER] = self._own_folder.name
            with refusing():
                if "study" in config:
                    path = find_study(str(config["study"]))
                    self.default = study_name(path)
                    self._files[self.default] = path
        with refusing():
            self._options, self.max_minutes = read_options(config), read_max_minutes(config)

        self.sources = Table[rows.Sources](self, "sources")
        self.text_shard = Table[rows.TextShard](self, "text_shards")
        self.crawl_part = Table[rows.TextShard](self, "crawl_parts")
        self.corpus = Table[rows.Corpus](self, "corpora")
        self.count_shard = Table[rows.Counts](self, "count_shards")
        self.counts = Table[rows.Counts](self, "counts")
        self.text = Table[rows.Export](self, "texts")
        self.matrix = Table[rows.Export](self, "matrices")
        self.cooccurrence_file = Table[rows.Export](self, "cooccurrence_files")
        self.description = Table[rows.Description](self, "descriptions")
        self.model = Table[rows.Model](self, "models")
        self.words = Table[rows.Evaluation](self, "words")
        self.ner = Table[rows.Evaluation](self, "ner")
        self.trial = Table[rows.Evaluation](self, "trial")
        self.choice = Table[rows.Choice](self, "choices")

    def rows(self, study: str) -> rows.Rows:
        if study not in self._rows:
            saved = Path(os.environ[PLAN_FOLDER], f"{study}.json")
            with refusing():
                if not saved.exists():
                    if earlier := last_run(StudyFolder(study)):
                        say(f"Taking over results/{study}, which version 1 made. This happens once.")
                        with tempfile.TemporaryDirectory(dir=_OWN_FILES) as folder:
                            _save(plan := RunPlan(earlier), Path(folder, saved.name))
                            upgrade(plan, os.environ | {PLAN_FOLDER: folder})
                    _save(start(self._files.get(study) or find_study(study), self._options), saved)
                self._rows[study] = rows.Rows.model_validate(json.loads(saved.read_bytes()))
        return self._rows[study]

    def targets(self, study: str) -> Callable[[Wildcards], list[Path]]:
        return lambda _: self.rows(study).targets

    def records(self, artifact: str | None = None) -> Callable[[Wildcards], list[Path]]:
        """With no name, the wildcard `experiment` has it."""
        return lambda wildcards: self._artifact(wildcards, artifact).records

    def winners(self, checkpoints: Any, artifact: str | None = None) -> Callable[[Wildcards], list[Path]]:
        """The records of the selected models, which Snakemake asks for again once their trials have ended."""

        def records(wildcards: Wildcards) -> list[Path]:
            found = []
            for key, outcomes in self._artifact(wildcards, artifact).if_chosen.items():
                choice = checkpoints.choose_trial.get(study=wildcards.study, key=key).output.record
                found += outcomes[Choice.load(Path(choice)).trial - 1]
            return found

        return records

    def _artifact(self, wildcards: Wildcards, name: str | None) -> Artifact:
        known, name = self.rows(wildcards.study).artifacts, name or wildcards.experiment
        with refusing():
            if name not in known:
                raise GloveError(
                    f"the study {wildcards.study} has no experiment {name!r}", suggest(name, known)
                )
        return known[name]

    def published(self, wildcards: Wildcards) -> Path:
        """If the run takes no published record, a missing file sends Snakemake on to the next rule."""
        copy = self.rows(wildcards.study).copies.get(f"{wildcards.part}/{wildcards.key}")
        return copy.published if copy else _OWN_FILES / "not published"

    def target_names(self, rules: Any) -> list[str]:
        """The studies that can be run by name: all but those that share it with one of `rules`."""
        names = []
        for name, path in self._files.items():
            if name in sys.argv or looks_like_a_study(path):
                if not _has_rule(rules, name):
                    names.append(name)
                elif name in sys.argv and name != self.default and looks_like_a_study(path):
                    with refusing():
                        raise GloveError(
                            f"a rule is called {name} too", f"Use --config study={path}.", path=path
                        )
        return names

    def clear_unfinished(self) -> None:
        for study in self._rows:
            shutil.rmtree(StudyFolder(study).root / "unfinished", ignore_errors=True)

    def build_unfinished(self) -> None:
        for study in self._rows if hasattr(self, "_own_folder") else ():
            build_unfinished(StudyFolder(study))

    def baseline(self, method: str) -> "Baseline":
        return Baseline(self.model, method)


class Baseline:
    """What a method's rule may ask for. docs/baselines.md describes each."""

    def __init__(self, model: Table[rows.Model], method: str) -> None:
        self._model, folder = model, StudyFolder("{study}")
        self.vectors = str(folder.model(method, "{key}") / "vectors")
        self.benchmark = str(folder.model(method, "{key}") / "benchmark.tsv")
        self.log = str(folder.root / "logs" / method / "{key}.log")
        self.tokens, self.text, self.vocabulary = map(self._input, ("tokens", "text", "vocabulary"))
        self.counts, self.matrix, self.records = map(self._input, ("counts", "matrix", "records"))
        self.resources = model.resources

    def settings(self, wildcards: Wildcards) -> dict[str, Any]:
        return dict(self._model(wildcards).settings)

    def flags(self, wildcards: Wildcards) -> list[str]:
        return self._model(wildcards).flags

    def recipe(self, wildcards: Wildcards) -> int:
        return self._model(wildcards).recipe

    def threads(self, wildcards: Wildcards) -> int:
        return self._model(wildcards).threads

    def _input(self, name: Input) -> Callable[[Wildcards], str]:
        def path(wildcards: Wildcards) -> str:
            model = self._model(wildcards)
            with refusing():
                if name not in model.files:
                    raise GloveError(
                        f"{model.method}'s rule reads {name}", "Add that to `reads` in its record."
                    )
            return str(model.files[name])

        return path


def every_core(workflow: Any) -> int | None:
    """None on a cluster, whose profile asks for a whole node instead."""
    with suppress(WorkflowError):  # a dry run need not say how many cores there are
        return None if invocation.uses_a_cluster() else int(workflow.cores)
    return None


def cancel_timers() -> None:
    """Otherwise a finished run waits out the long span of the profile's `max-jobs-per-timespan`."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()


def unwatched(value: Callable[[Wildcards], Any]) -> Callable[[Wildcards, Any], Any]:
    """For a parameter that shapes no result: Snakemake ignores changes in one that takes `output`."""
    return lambda wildcards, output: value(wildcards)


@contextmanager
def refusing() -> Iterator[None]:
    """Snakemake would bury the message of an exception under a traceback."""
    try:
        yield
    except (GloveError, OSError) as error:
        say(f"error: {error}")
        sys.exit(REFUSED)


def _save(plan: RunPlan, path: Path) -> None:
    plan.rows.stored = _keep(plan.stored.model_dump_json() + "\n")
    plan.rows.left_out = _keep(json.dumps(plan.design.loaded.unreachable))
    write_text(path, json.dumps(plan.rows.model_dump(), default=str))


def _keep(text: str) -> Path:
    """A file that is named after its content, so that no other run can change it."""
    path = _OWN_FILES / f"{short_hash(text)}.json"
    if not path.exists():
        write_text(path, text)
    return path


def _has_rule(rules: Any, name: str) -> bool:
    try:
        return bool(getattr(rules, name))
    except WorkflowError:
        return False


def _put_commands_on_path() -> None:
    """The rules call `glove` and `glove-bench`, even where the environment was not activated."""
    ours = Path(sysconfig.get_path("scripts"))
    found = {Path(path).resolve().parent for path in map(shutil.which, ("glove", "glove-bench")) if path}
    # Stanford's trainer is called `glove` too. Otherwise ours go last, where they hide nothing.
    places = [ours, *os.get_exec_path()] if found - {ours.resolve()} else [*os.get_exec_path(), ours]
    os.environ["PATH"] = os.pathsep.join(map(str, places))
