"""An estimate of the jobs that some rows need. Snakemake decides which really run."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from glove_baselines import Cost
from glove_core.files.download import cache_path

from ... import paths
from ...tasks.registry import TASKS, tasks_of
from ..batches import Batch
from ..corpora import Corpus
from ..rows import Counting, Description, Evaluation, Row, Training, trainings
from ..work import Work
from . import costs


@dataclass(frozen=True)
class Job:
    stage: str  # its line in the forecast
    like: str  # the measured kind of work that it is most like
    cost: Cost
    corpus: str | None = None
    batch: Batch | None = None  # that it fetches
    shard_of: str | None = None  # its output goes when all the shards of this are gathered
    timing_threads: int | None = None

    @property
    def download(self) -> float:
        """The bytes that the cache lacks."""
        if not (batch := self.batch):
            return 0
        absent = [source for source in batch.downloads if batch.crawl or not cache_path(source).exists()]
        return batch.size * len(absent) / len(batch.origins)


def jobs(work: Work, rows: Iterable[Row], *, done_too: bool = False) -> list[Job]:
    """The jobs for these rows, found from the records back to the downloads. What is on disk needs none."""

    def is_needed(path: Path) -> bool:
        return done_too or not path.exists()

    rows = [row for row in rows if is_needed(work.source(row))]
    descriptions = [row for row in rows if isinstance(row, Description)]
    evaluations = [work.completed(row) for row in rows if isinstance(row, Evaluation)]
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
    data = [data for row in evaluations for data in (*row.sets, *row.held_out, row.supplied) if data]
    batches = [batch for corpus in corpora for batch in corpus.batches] + [d.batch for d in data if d.batch]
    listings = {Path(paths.LISTING.format(study=work.loaded.name, key=batch.key)): batch for batch in batches}
    fetched = [batch for path, batch in listings.items() if is_needed(path)]
    return [
        *(Job("download", "text", costs.fetching(batch), batch=batch) for batch in fetched),
        *(job for corpus in corpora for job in _encoding(corpus)),
        *(job for counting in countings for job in _counting(counting)),
        *(Job("count", "glove", costs.describing(row), row.id) for row in descriptions),
        *exports.values(),
        *map(_training, models),
        *map(_scoring, evaluations),
    ]


def _likely_inputs(model: Training) -> list[str]:
    return model.reads if model.method else ["counts"]


def _encoding(corpus: Corpus) -> Iterator[Job]:
    for shard in corpus.shards:
        shard_of = None if shard.batch.crawl else corpus.key
        yield Job("extract, encode", "text", costs.encoding(shard), corpus.name, shard_of=shard_of)
    yield Job("extract, encode", "text", costs.merging(corpus), corpus.name)


def _counting(counting: Counting) -> Iterator[Job]:
    if (shards := costs.count_shards(counting)) > 1:
        shard = Job(
            "count", "glove", costs.counting_shard(counting), counting.corpus.name, shard_of=counting.key
        )
        yield from [shard] * shards
    yield Job("count", "glove", costs.counting_all(counting), counting.corpus.name)


def _export(name: str, model: Training) -> Job:
    match name:
        case "text":
            cost = costs.exporting_text(model.corpus)
        case "matrix":
            cost = costs.exporting_matrix(model.counting)
        case _:
            cost = costs.exporting_counts(model.counting)
    return Job("export", "text", cost, model.corpus.name)


def _training(model: Training) -> Job:
    cost, name = costs.training(model), model.method_name
    return Job(name, name + cost.engine, cost, model.corpus.name, timing_threads=model.timing_threads)


def _scoring(row: Evaluation) -> Job:
    cost, tasks = costs.scoring(row), tasks_of(TASKS[row.sets[0].task].part)
    return Job(", ".join(task.name for task in tasks), cost.engine or "text", cost, row.run.corpus)
