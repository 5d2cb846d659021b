"""What releases 1.0 and 1.1 stored of a study. They named its files by settings, and not by content."""

import filecmp
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from glove_baselines.registry import rule_files
from glove_core.errors import GloveError
from glove_core.files.download import cached
from glove_core.files.output import write_text

from . import paths
from .data.checksums import file_of
from .data.sources import public_name
from .records import Identity, Plan, Run, read_record
from .search.objective import ranked
from .sections import Params
from .steps.recipes import RECIPES
from .user_rules import listed_files

if TYPE_CHECKING:
    from .study.batches import Batch
    from .study.corpora import Corpus
    from .study.rows import Evaluation, Row, Search, Training
    from .study.runs import RunTable

_RECIPE = 1  # of every stage and method in both releases
_LABELS = {
    "SG": "Skip-gram",
    "SG, tuned (w)": "Skip-gram, 5 passes",
    "SG, tuned (w + c)": "Skip-gram, 5 passes, w + c",
}


def upgraded_plan(plan: Plan, folder: Path) -> Plan:
    """A plan in today's version. Version 2 had a run of a selected model for each trial that might win."""
    if plan.version >= 3:
        return plan
    runs, losers = {run.id: run for run in plan.runs}, set[str]()
    for search in json.loads((folder / "plan.json").read_bytes()).get("searches", {}).values():
        choice = read_record(folder, "choice", search["key"])
        winners = search["finals"][choice.trial - 1 if choice else 0]
        losers |= {id for ids in search["finals"] for id in ids} - {*winners}
        if not choice:
            runs |= {id: runs[id].without(runs[id].changes) for id in winners}
    corpora = [corpus.name for corpus in plan.corpora if not corpus.unavailable]
    changes = {
        "version": 3,
        "runs": [_relabelled(run) for id, run in runs.items() if id not in losers],
        "experiments": {
            name: [id for id in ids if id not in losers] for name, ids in plan.experiments.items()
        },
        "sources": {f"corpus/{name}": Identity(id=name) for name in corpora},
    }
    return plan.model_copy(update=changes)


def _relabelled(run: Run) -> Run:
    return run.model_copy(update={"label": _LABELS.get(run.label, run.label)}) if run.kind != "user" else run


def unmarked_records(table: "RunTable", folder: Path, plan: Plan) -> "dict[Row, Path]":
    """Copies of the published records that have no fingerprint, each with that of the row that it fits.

    A record's id shows its settings, and its provenance the content of its files. Its recipes stay unknown.
    """
    ids: dict[Row, str] = {}
    same_text = set()
    for name, description in table.descriptions.items():
        corpus, record = description.counting.corpus, read_record(folder, "corpus", name)
        if not corpus.complete or (record and _has_files(record.provenance.checksums, corpus.batches)):
            same_text.add(corpus)
    for row in table.evaluations:
        id = _earlier_id(table, row, folder, plan)
        record = read_record(folder, row.part, id) if id else None
        if (
            not record
            or record.fingerprint
            or (row.point and not same_text >= {row.point.corpus, *row.shared})
        ):
            continue
        if row.part == "ner" and _tagging(plan.config) != _tagging(table.sources.loaded.config):
            continue
        batches = [data.batch for data in row.sets if data.batch]
        # Released vectors are the same wherever they are read from.
        if row.supplied and row.supplied.batch and (row.supplied.batch.local or not row.supplied.released):
            batches.append(row.supplied.batch)
        scored = {score.dataset for score in record.scores}
        if scored >= {data.name for data in row.sets} and _has_files(record.provenance.checksums, batches):
            ids[row] = id
    for search in table.searches.values():
        if ids.keys() >= {*search.trials} and _has_same_winner(search, folder):
            ids[search] = search.id
        else:
            ids = {row: id for row, id in ids.items() if getattr(row, "search", None) is not search}
    # A corpus's record does not say with which settings it was encoded. A run published with it does.
    for name in {row.run.corpus for row in table.evaluations if row in ids and row.run.corpus}:
        description, record = table.descriptions[name], read_record(folder, "corpus", name)
        table1, ratios = description.table1, record.ratios if record else None
        if not table1 or (ratios and (ratios.targets, ratios.probes) == (table1.targets, table1.probes)):
            ids[description] = name
    found = {}
    tried: dict[Row, Params] = {row: row.tried for row in table.evaluations if row.part == "trial"}
    for each, id in ids.items():
        if (record := read_record(folder, each.part, id)) and not record.fingerprint:
            if each in tried:
                record.tried = tried[each]
            record.fingerprint = each.fingerprint.model_copy(update={"recipes": {}})
            found[each] = file_of(record.model_dump_json() + "\n")
    return found


def _has_same_winner(search: "Search", folder: Path) -> bool:
    """Release 1.1 weighed the development sets alike, and today the tasks weigh alike."""
    choice = read_record(folder, "choice", search.id)
    trials = [read_record(folder, "trial", trial.id) for trial in search.trials]
    return bool(choice) and choice.trial == ranked(trials)[0] + 1


def _earlier_id(table: "RunTable", row: "Evaluation", folder: Path, plan: Plan) -> str:
    """A selected model's record had its completed run's id. Where files are missing, settings must do."""
    run = row.run
    if row.search:
        if not (choice := read_record(folder, "choice", row.search.id)):
            return ""
        run = table.completed(row, row.search.trials[choice.trial - 1].tried).run
    if not row.unavailable:
        return run.id
    experiments = [name for name, rows in table.experiments.items() if row in rows]
    ids = {id for name in experiments for id in plan.experiments.get(name, [])}
    return next(
        (each.id for each in plan.runs if each.id in ids and _settings(each) == _settings(run)), run.id
    )


def _settings(run: Run) -> str:
    return run.model_dump_json(exclude={"id", "label", "kind", "changes"})


def _tagging(config: dict[str, Any]) -> list[object]:
    """What shapes NER's scores, and shows in neither a record's id nor its checksums."""
    return [config.get("ner", {}).get(key) for key in ("train", "dev", "test", "search")]


def _has_files(recorded: dict[str, str], batches: "Iterable[Batch]") -> bool:
    """Whether a record's checksums are those of these files. Very many pinned downloads had one together."""
    summed = any(name.startswith("checksums of ") for name in recorded)
    batches = list(batches)
    local = {public_name(path): checksum for batch in batches for path, checksum in batch.local.items()}
    urls = {source.url for batch in batches if not batch.crawl for source in batch.downloads}
    return local.items() <= recorded.items() and (summed or urls <= recorded.keys())


def earlier_corpora(table: "RunTable", *, offline: bool) -> "list[Corpus]":
    """The corpora whose tokens an earlier release left, and whose text can be had."""
    if RECIPES["count"] != _RECIPE or RECIPES["export"] != _RECIPE:
        return []
    return [
        corpus
        for corpus in table.corpora
        if (corpus.path(paths.CORPUS).with_name(corpus.identity.id) / "tokens").exists()
        and corpus.complete
        and not (offline and not all(cached(file) for batch in corpus.batches for file in batch.downloads))
    ]


def earlier_files(row: "Evaluation") -> tuple[list[Path], Path]:
    """Where a folder that has not been taken over has a row's vectors, and their vocabulary."""
    assert row.training
    folder, corpus = row.training.folder.with_name(row.training.id), row.training.corpus
    vocabulary = corpus.path(paths.CORPUS).with_name(corpus.identity.id) / "vocabulary.txt"
    return [folder / file.name for file in row.vector_files], vocabulary


def take_over(table: "RunTable", corpora: "list[Corpus]", snakemake: Callable[..., object]) -> None:
    """Encodes the corpora again. If the tokens are the same, their counts and models get today's names."""
    snakemake(*(corpus.path(paths.TOKENS) for corpus in corpora))
    kept = []
    for corpus in corpora:
        tokens = corpus.path(paths.TOKENS)
        earlier = tokens.parent.with_name(corpus.identity.id)
        if not tokens.exists():
            continue
        if filecmp.cmp(tokens, earlier / "tokens", shallow=False):
            encoded = (earlier / "tokens").stat().st_mtime_ns
            os.utime(tokens, ns=(encoded, encoded))  # or Snakemake would count them again
            _move(_newer(earlier.glob("tokens.txt"), encoded), tokens.parent)
            kept += _move_models(table, corpus, encoded)
        shutil.rmtree(earlier)
    # Snakemake must know a timed model's snapshots, to see when the study asks for more.
    if timed := [training.folder for training in kept if training.timing_threads]:
        snakemake("--touch", "--force", *timed)


def _move_models(table: "RunTable", corpus: "Corpus", encoded: int) -> "list[Training]":
    """Moves the counts and the models that were made since `encoded`, and returns those models."""
    rows = [row for row in _every_outcome(table) if row.training and row.training.corpus is corpus]
    trainings = {row.training.key: row.training for row in rows if row.training}.values()
    for counting in [table.descriptions[corpus.name].counting, *(each.counting for each in trainings)]:
        folder = counting.path(paths.COUNTING)
        _move(_newer(folder.with_name(counting.id).glob("counts*"), encoded), folder)
    kept = []
    for training in trainings:
        earlier = training.folder.with_name(training.id)
        _move_checkpoints(training, earlier)
        needed = [
            earlier / file.name for row in rows for file in row.vector_files if file.parent == training.folder
        ]
        files = _newer(earlier.glob("*"), encoded)
        if {*files} >= {*needed} and _is_unchanged(training, needed[0]):
            _move(files, training.folder)
            kept.append(training)
    return kept


def _every_outcome(table: "RunTable") -> "Iterator[Evaluation]":
    for row in table.evaluations:
        if row.search:
            yield from (table.completed(row, trial.tried) for trial in row.search.trials if not trial.round)
        else:
            yield row


def _is_unchanged(training: "Training", vectors: Path) -> bool:
    """Whether the method would give these vectors again. A user's rule may have been killed as it wrote."""
    from .steps.scoring import read_trained

    if not training.rule_hash:
        return training.recipes["train"] == _RECIPE
    try:
        read_trained([vectors], training.input("vocabulary"), training.dim)
    except GloveError:
        return False
    rule = rule_files()[training.method_name]
    own_files = [rule, *rule.parent.glob(f"{training.method_name}_method.py"), *listed_files(rule)]
    return not _newer(own_files, vectors.stat().st_mtime_ns + 1)


def _move_checkpoints(training: "Training", earlier: Path) -> None:
    """A checkpoint is named after its data and settings. Release 1.0 went by the date of its counts."""
    folder, counts = training.folder, training.input("counts")
    if training.timing_threads:
        earlier, folder = Path(f"{earlier}.unfinished"), Path(f"{folder}.unfinished")
        _move(earlier.glob("*-[0-9]*"), folder)  # its snapshots so far
    _move(earlier.glob("*checkpoint*"), folder)
    if counts.exists() and (path := folder / f"checkpoint-{counts.stat().st_mtime_ns}").exists():
        from glove_core.counts import Counts
        from glove_core.fields import declared
        from glove_core.settings import TrainSettings
        from glove_core.train.training import own_checkpoint

        settings = {
            name: value for name, value in training.settings.items() if name in declared(TrainSettings)
        }
        path.rename(own_checkpoint(folder / "word", Counts(counts), TrainSettings(**settings)))


def _newer(files: Iterable[Path], time: int) -> list[Path]:
    return [file for file in files if file.stat().st_mtime_ns >= time]


def _move(files: Iterable[Path], folder: Path) -> None:
    """What a job took was in effort.json, and release 1.0 had it under "stage" or alone."""
    for file in list(files):
        folder.mkdir(parents=True, exist_ok=True)
        if file.name.startswith("effort"):
            effort = json.loads(file.read_bytes())
            usage = {"usage": effort.get("stage", effort)} | effort
            write_text(folder / file.name.replace("effort", "usage"), json.dumps(usage))
            file.unlink()
        elif not (folder / file.name).exists():
            file.rename(folder / file.name)
        if not any(file.parent.iterdir()):
            file.parent.rmdir()
