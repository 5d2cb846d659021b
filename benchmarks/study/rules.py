"""All that the rules import: from a job's wildcards to its row, and from there to its files and resources."""

import json
import os
import shutil
import sysconfig
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.io import ancient, expand

from glove_baselines import Cost
from glove_core.errors import GloveError

from .. import paths
from ..parameters import has_preset
from ..report.artifacts import artifacts, asked_for
from . import failures
from .batches import Batch
from .file.loading import looks_like_a_study
from .file.validation import suggest
from .forecast import costs, resources
from .interim import interim_file, rows_so_far
from .rows import Counting, Description, Evaluation, Row, Training
from .studies import Studies
from .workarounds import local_cores, refusing, unwatched

Wildcards = Any
Lookup = Callable[[Wildcards], Any]


def flags_for(**options: object) -> list[str]:
    """A command line: a switch for True, a flag for each item of a list, and nothing for False or None."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            for item in value if isinstance(value, list | tuple) else [value]:
                words += [flag, str(item)]
    return words


class Lookups:
    """Functions of a job's wildcards. What a key names never changes, so such inputs are marked `ancient`."""

    def __init__(self, studies: Studies, checkpoints: Any) -> None:
        self.studies, self._checkpoints = studies, checkpoints

    def row(self, wildcards: Wildcards) -> Any:
        return self.studies.find(wildcards.study, wildcards.key)

    def corpus(self, wildcards: Wildcards) -> Any:
        return self.studies.find(wildcards.study, wildcards.corpus)

    def counting(self, wildcards: Wildcards) -> Counting:
        return self.studies.find(wildcards.study, paths.COUNTING_KEY.format(**wildcards))

    def completed(self, wildcards: Wildcards) -> Evaluation:
        """The row to score. If a checkpoint has yet to settle its settings, Snakemake asks again after it."""
        study, row = wildcards.study, self.row(wildcards)
        work = self.studies[study]
        if row.search and row.search not in work.published:
            self._checkpoints.choose_trial.get(study=study, key=row.search.key)
        if row.round:
            self._checkpoints.propose_trials.get(study=study, key=row.round.key)
        row = work.completed(row)
        if row.training and has_preset(row.training.method, row.run.params):
            self._checkpoints.measure_corpus.get(study=study, corpus=row.training.corpus.key)
        return row

    def begin_training(self, wildcards: Wildcards) -> None:
        (self.row(wildcards).folder / paths.FAILURE).unlink(missing_ok=True)

    def excuse(self, wildcards: Wildcards, error: Exception, logs: Iterable[str]) -> bool:
        return failures.excuse(self.studies[wildcards.study], self.row(wildcards), error, list(logs))

    def threads(self, cost: Callable[[Any], Cost], lookup: Lookup) -> Lookup:
        return lambda wildcards: resources.threads(cost(lookup(wildcards)))

    def resources(self, cost: Callable[[Any], Cost], lookup: Lookup) -> dict[str, Callable[..., int]]:
        def runtime(wildcards: Wildcards, threads: int, attempt: int) -> int:
            minutes = resources.minutes(cost(lookup(wildcards)), threads, attempt)
            return min(minutes, self.studies.site.max_minutes)

        def megabytes(wildcards: Wildcards, threads: int, attempt: int) -> int:
            return resources.megabytes(cost(lookup(wildcards)), threads, self.studies.node, attempt)

        return {
            "mem_mb": megabytes,
            "disk_mb": lambda wildcards: resources.disk_megabytes(cost(lookup(wildcards))),
            "runtime": runtime,
        }

    def targets(self, study: str) -> Lookup:
        def files(_: Wildcards) -> list[Path]:
            work = self.studies[study]
            built = [file for name in asked_for(work.plan) for file in artifacts(work.plan)[name].files]
            return [*_milestone(study, self.studies.interim_builds(study)), *(work.root / f for f in built)]

        return files

    def default_targets(self, wildcards: Wildcards) -> list[Path]:
        return self.targets(self.studies.default)(wildcards)

    def study_names(self, rules: Any) -> list[str]:
        """The studies that can be run by name: all but those that share it with a rule."""
        files = self.studies.files.items()
        return [name for name, path in files if looks_like_a_study(path) and not _has_rule(rules, name)]

    def records(self, artifact: str | None = None) -> Lookup:
        """Those that an artifact shows. With no name, the wildcard `experiment` has it."""

        def files(wildcards: Wildcards) -> list[str]:
            work, name = self.studies[wildcards.study], artifact or wildcards.experiment
            if name not in (known := artifacts(work.plan)):
                with refusing():
                    raise GloveError(
                        f"the study {wildcards.study} has no experiment {name!r}", suggest(name, known)
                    )
            rows = self.studies.artifact_rows(wildcards.study, known[name])
            return [paths.RECORD.format(study=wildcards.study, part=row.part, id=row.id) for row in rows]

        return files

    def milestone_inputs(self, wildcards: Wildcards) -> dict[str, object]:
        study, number = wildcards.study, int(wildcards.number)
        reached = self.studies.milestones(study)[:number]
        return {
            "interim": interim_file(self.studies[study], reached),
            "records": self.sources(wildcards, rows_so_far(reached)),
            "earlier": _milestone(study, number - 1),
        }

    def timed_cores(self, wildcards: Wildcards) -> int:
        """Those that a timed job holds: all of this machine's, if it is to run alone."""
        all_cores = local_cores(self.studies.workflow) if self.is_timed_alone(wildcards) else None
        return all_cores or self.row(wildcards).timing_threads

    def is_timed_alone(self, wildcards: Wildcards) -> bool:
        return self.studies[wildcards.study].table.study.timed_alone

    def plan_file(self, wildcards: Wildcards) -> Path:
        return self.studies[wildcards.study].plan_file

    def record_source(self, wildcards: Wildcards) -> Path:
        return self.studies.source(
            wildcards.study, self.studies.find(wildcards.study, f"{wildcards.part}/{wildcards.id}")
        )

    def sources(self, wildcards: Wildcards, rows: Iterable[Row]) -> list[Path]:
        return [self.studies.source(wildcards.study, row) for row in rows]

    def checkpoint_seconds(self, wildcards: Wildcards) -> float:
        return self.studies[wildcards.study].table.study.checkpoint_seconds

    def fingerprint(self, wildcards: Wildcards) -> str:
        return self.row(wildcards).fingerprint.model_dump_json()


class Baseline:
    """What a method's rule may ask for. docs/baselines.md describes each."""

    def __init__(self, lookups: Lookups, method: str) -> None:
        self._training: Callable[[Wildcards], Training] = lookups.row
        self.folder, self.log = paths.model(method), paths.log(method)
        self.vectors, self.benchmark = f"{self.folder}/vectors", f"{self.folder}/benchmark.tsv"
        self.tokens, self.text, self.vocabulary = map(self._input, ("tokens", "text", "vocabulary"))
        self.counts, self.matrix, self.records = map(self._input, ("counts", "matrix", "records"))
        self.queries = self._input("queries")
        self.threads = lookups.threads(costs.training, lookups.row)
        self.resources = lookups.resources(costs.training, lookups.row)
        self.checkpoint_seconds = unwatched(lookups.checkpoint_seconds)

    def settings(self, wildcards: Wildcards) -> dict[str, Any]:
        return self._training(wildcards).settings

    def flags(self, wildcards: Wildcards) -> list[str]:
        return self._training(wildcards).flags

    def recipe(self, wildcards: Wildcards) -> int | str:
        return self._training(wildcards).recipes["train"]

    def _input(self, name: str) -> Lookup:
        def path(wildcards: Wildcards) -> str:
            training = self._training(wildcards)
            if name not in training.reads:
                with refusing():
                    raise GloveError(
                        f"{training.method_name}'s rule reads {name}", "Add that to `reads` in its Method."
                    )
            return ancient(str(training.input(name)))

        return path


class Scoring:
    """What a task's rule may ask for. docs/architecture.md describes each."""

    def __init__(self, lookups: Lookups, part: str) -> None:
        self._row: Callable[[Wildcards], Evaluation] = lookups.row
        self._completed = lookups.completed
        self.record, self.log = paths.history(part), paths.log(part)
        self.threads = lookups.threads(costs.scoring, lookups.row)
        self.resources = lookups.resources(costs.scoring, lookups.row)
        self.model = unwatched(self._model)
        self.tried = unwatched(lambda wildcards: json.dumps(self._completed(wildcards).tried))

    def vectors(self, wildcards: Wildcards) -> list[str | Path]:
        """The files that `model` names."""
        row = self._completed(wildcards)
        if training := row.training:
            files = [training.folder] if training.timing_threads else row.vector_files
            lists = ["vocabulary", "queries"] if training.queries else ["vocabulary"]
            return [*files, *(ancient(str(training.input(name))) for name in lists)]
        return listings([row.supplied.batch] if row.supplied else [])

    def sets(self, task: str) -> Lookup:
        return lambda wildcards: listings(
            data.batch for data in self._row(wildcards).sets if data.task == task
        )

    def held_out(self, task: str) -> Lookup:
        return lambda wildcards: listings(
            data.batch for data in self._row(wildcards).held_out if data.task == task
        )

    def shared_vocabularies(self, wildcards: Wildcards) -> list[str]:
        return [ancient(str(corpus.path(paths.VOCABULARY))) for corpus in self._row(wildcards).shared]

    def sensitivity(self, wildcards: Wildcards) -> list[str]:
        return flags_for(sensitivity=self._row(wildcards).fingerprint.sensitivity)

    def options(self, wildcards: Wildcards) -> list[str]:
        return flags_for(**self._row(wildcards).options)

    def _model(self, wildcards: Wildcards) -> list[str]:
        """The flags of `steps.scoring.Scored`."""
        row = self._completed(wildcards)
        words = flags_for(run=row.run.model_dump_json(), fingerprint=row.fingerprint.model_dump_json())
        if row.training:
            vocabulary, usage = row.training.input("vocabulary"), f"{row.training_file('usage')}.json"
            words += flags_for(vectors=row.vector_files, vocabulary=vocabulary, usage=usage)
            if row.training.queries:
                words += flags_for(queries=row.training.input("queries"))
            if row.part == "trial" and row.training.method and "count" in row.training.recipes:
                words += flags_for(counting_usage=_counting_usage(row.training.counting))
            return words + flags_for(whiten=row.whiten or None)
        if row.supplied and row.supplied.batch:
            listing = row.supplied.batch.listing(wildcards.study)
            return flags_for(supplied=listing, member=row.supplied.member) + words
        return words


def listings(batches: Iterable[Batch | None]) -> list[Any]:
    return [ancient(paths.LISTING.replace("{key}", batch.key)) for batch in batches if batch]


def spent_shards(shards: Iterable[str]) -> list[str]:
    """Those that their gathering job deletes. Snakemake keeps `temp` files while a checkpoint is pending."""
    return [shard for shard in shards if not shard.endswith(".crawl")]


def usage_flags(counting: Counting) -> list[str]:
    """They name what the jobs that encoded and counted a corpus took."""
    corpus = counting.corpus
    encoded = expand(paths.usage(), study=corpus.study, key=[corpus.key, *corpus.keyed_shards])
    return flags_for(encoding_usage=encoded, counting_usage=_counting_usage(counting))


def _counting_usage(counting: Counting) -> list[Path | str]:
    shards = costs.each_count_shard(counting, paths.usage(paths.COUNTING_SHARD_KEY))
    return [counting.path(paths.usage(counting.key)), *shards]


def table1_flags(row: Description) -> list[str]:
    return ["--targets", *row.table1.targets, *flags_for(probe=row.table1.probes)] if row.table1 else []


def _milestone(study: str, number: int) -> list[Path]:
    return [Path(paths.MILESTONE.format(study=study, number=number))] if number else []


def _has_rule(rules: Any, name: str) -> bool:
    try:
        return bool(getattr(rules, name))
    except WorkflowError:
        return False


def put_commands_on_path() -> None:
    """The rules call `glove` and `glove-bench`, even where the environment was not activated."""
    ours = Path(sysconfig.get_path("scripts"))
    found = {Path(path).resolve().parent for path in map(shutil.which, ("glove", "glove-bench")) if path}
    # Stanford's trainer is called `glove` too. Otherwise ours go last, where they hide nothing.
    places = [ours, *os.get_exec_path()] if found - {ours.resolve()} else [*os.get_exec_path(), ours]
    os.environ["PATH"] = os.pathsep.join(map(str, places))
