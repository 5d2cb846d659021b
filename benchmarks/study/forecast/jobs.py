"""An estimate of the jobs that some rows need. Snakemake decides which really run."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from glove_baselines import Cost
from glove_core.files.download import cache_path

from ... import paths
from ...tasks.registry import TASKS, tasks_of
from ..batches import Batch
from ..corpora import Corpus
from ..milestones import Milestone
from ..rows import Counting, Description, Evaluation, Row, Training, trainings
from ..work import Work
from . import costs, resources

_TIMED = "Figure 4 timings"


@dataclass(frozen=True, eq=False)
class Job:
    output: Path  # a file that it writes, or the folder of all of them
    needs: list[Path]  # other jobs' outputs
    stage: str  # its line in the forecast
    like: str  # the measured kind of work that it is most like
    cost: Cost
    kind: Literal["download", "preparation", "result"] = "result"
    corpus: str | None = None
    batch: Batch | None = None  # that it fetches
    shard_of: Path | None = None  # its output goes when this is made
    timing_threads: int | None = None
    is_alone: bool = False
    milestone: int = 0

    @property
    def download(self) -> float:
        """The bytes that the cache lacks."""
        if not (batch := self.batch):
            return 0
        absent = [source for source in batch.downloads if batch.crawl or not cache_path(source).exists()]
        return batch.size * len(absent) / len(batch.origins)

    def threads(self, cores: int) -> int:
        return min(cores, self.timing_threads or resources.threads(self.cost))

    def held_cores(self, cores: int) -> int:
        if self.kind == "download":
            return 0
        return cores if self.is_alone else self.threads(cores)


def milestones_jobs(milestones: Sequence[Milestone], *, done_too: bool = False) -> list[Job]:
    """Each job belongs to the first milestone that needs it."""
    found: dict[Path, Job] = {}
    for number, milestone in enumerate(milestones):
        for job in jobs(milestone.work, milestone.rows, done_too=done_too):
            found.setdefault(job.output, replace(job, milestone=number))
    return list(found.values())


def jobs(work: Work, rows: Iterable[Row], *, done_too: bool = False) -> list[Job]:
    """The jobs for these rows, found from the records back to the downloads. What is on disk needs none."""

    def is_needed(path: Path) -> bool:
        return done_too or not path.exists()

    rows = [row for row in rows if is_needed(work.source(row))]
    descriptions = [row for row in rows if isinstance(row, Description)]
    waiting = [row for row in rows if isinstance(row, Evaluation)]
    evaluations = list(map(work.completed, waiting))
    models = trainings(row for row in evaluations if row.training and is_needed(row.vector_files[0])).values()
    read = [
        (name, model) for model in models for name in _likely_inputs(model) if is_needed(model.input(name))
    ]
    exports = {model.input(name): _export(name, model) for name, model in read if name in paths.EXPORTS}
    counted = [model.counting for name, model in read if name in paths.COUNTS_INPUTS]
    counted += [row.counting for row in descriptions]
    countings = {each.key: each for each in counted if is_needed(each.path(paths.COUNTS))}.values()
    used = [corpus for row in evaluations if row.point for corpus in (row.point.corpus, *row.shared)]
    used += [row.counting.corpus for row in descriptions]
    corpora = [corpus for corpus in dict.fromkeys(used) if is_needed(corpus.path(paths.TOKENS))]
    batches = [batch for corpus in corpora for batch in corpus.batches]
    batches += [batch for row in evaluations for batch in _batches(row)]
    listings = {batch.listing(work.loaded.name): batch for batch in batches}
    trials = _deciding_trials(work, waiting, evaluations)
    return [
        *(_download(listing, batch) for listing, batch in listings.items() if is_needed(listing)),
        *(job for corpus in corpora for job in _encoding(corpus) if is_needed(job.output)),
        *(job for counting in countings for job in _counting(counting) if is_needed(job.output)),
        *(_describing(row, work.source(row)) for row in descriptions),
        *exports.values(),
        *(_training(model, trials[model.key], work.table.study.timed_alone) for model in models),
        *(_scoring(row, work) for row in evaluations),
    ]


def _deciding_trials(
    work: Work, waiting: list[Evaluation], completed: list[Evaluation]
) -> dict[str, list[Path]]:
    """For each model, the records from which its settings follow. The first row to ask for it counts."""
    found: dict[str, list[Path]] = {}
    for row, training in zip(waiting, (row.training for row in completed), strict=True):
        trials = row.round.earlier if row.round else row.search.trials if row.search else []
        if training and (training.key not in found or len(trials) < len(found[training.key])):
            found[training.key] = list(map(work.source, trials))
    return found


def _likely_inputs(model: Training) -> list[str]:
    return model.reads if model.method else ["counts"]


def _batches(row: Evaluation) -> list[Batch]:
    return [data.batch for data in (*row.sets, *row.held_out, row.supplied) if data and data.batch]


def _download(listing: Path, batch: Batch) -> Job:
    return Job(listing, [], "download", "text", costs.fetching(batch), "download", batch=batch)


def _preparation(output: Path, needs: list[Path], stage: str, cost: Cost, corpus: Corpus) -> Job:
    return Job(output, needs, stage, "text", cost, "preparation", corpus.name)


def _encoding(corpus: Corpus) -> Iterator[Job]:
    tokens, shards = corpus.path(paths.TOKENS), []
    for key, shard in corpus.keyed_shards.items():
        shards.append(Path(paths.SHARD.format(study=corpus.study, key=key)))
        listing = shard.batch.listing(corpus.study)
        job = _preparation(shards[-1], [listing], "extract, encode", costs.encoding(shard), corpus)
        yield job if shard.batch.crawl else replace(job, shard_of=tokens)
    yield _preparation(tokens, shards, "merge", costs.merging(corpus), corpus)


def _counting(counting: Counting) -> Iterator[Job]:
    tokens, counts, corpus = counting.input("tokens"), counting.input("counts"), counting.corpus
    shards, cost = list(map(Path, costs.each_count_shard(counting))), costs.counting_shard(counting)
    for shard in shards:
        yield replace(_preparation(shard, [tokens], "count", cost, corpus), shard_of=counts)
    yield _preparation(counts, [tokens, *shards], "count", costs.counting_all(counting), corpus)


def _describing(row: Description, record: Path) -> Job:
    return Job(record, [row.counting.input("counts")], "count", "text", costs.describing(row), corpus=row.id)


def _export(name: str, model: Training) -> Job:
    match name:
        case "text":
            source, cost = "tokens", costs.exporting_text(model.corpus)
        case "matrix":
            source, cost = "counts", costs.exporting_matrix(model.counting)
        case _:
            source, cost = "counts", costs.exporting_counts(model.counting)
    return _preparation(model.input(name), [model.input(source)], "export", cost, model.corpus)


def _training(model: Training, trials: list[Path], timed_alone: bool) -> Job:
    cost, name = costs.training(model), model.method_name
    needs = [*map(model.input, _likely_inputs(model)), *trials]
    job = Job(model.folder, needs, name, name + cost.engine, cost, corpus=model.corpus.name)
    if model.timing_threads:
        return replace(job, stage=_TIMED, timing_threads=model.timing_threads, is_alone=timed_alone)
    return job


def _scoring(row: Evaluation, work: Work) -> Job:
    cost, tasks = costs.scoring(row), tasks_of(TASKS[row.sets[0].task].part)
    needs = [batch.listing(work.loaded.name) for batch in _batches(row)]
    needs += [corpus.path(paths.TOKENS) for corpus in row.shared]
    if row.training:
        needs.append(row.training.folder)
    stage = ", ".join(task.name for task in tasks)
    return Job(work.source(row), needs, stage, cost.engine or "text", cost, corpus=row.run.corpus)
