"""Before any long job: are the sources there, and will the work fit? All problems are reported together."""

import shutil
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import filterfalse
from pathlib import Path
from urllib.parse import urlsplit

from glove_core.errors import GloveError
from glove_core.files.cache import cache_folder
from glove_core.files.download import Source, cache_path, cached, probe, uses_network
from glove_core.files.output import write_text
from glove_core.machine.resources import format_size

from ...data.sources import crawl_sample
from ...tasks.registry import TASKS
from ..batches import Batch
from ..corpora import Corpus
from ..file.validation import near_misses
from ..rows import Search
from ..work import Work
from .jobs import Job, jobs
from .resources import least_memory

UNREACHABLE = "its files could not be reached"
_SUBJECTS_AT_ONCE = 16
_FILES_SHOWN = 5
_SMALLER_STUDIES = (
    "Smaller studies: demo (offline, a few minutes), text8, wiki17m, wiki100m, released. "
    "Try: snakemake --cores 2 demo, or: glove-bench run demo --cores 2"
)


@dataclass
class Problem:
    subject: str  # corpus/NAME, vectors/NAME or set/NAME
    reason: str  # for the tables: the same on every run, and without this machine's paths
    details: list[str] = field(default_factory=list)

    def describe(self, limit: int | None = None) -> str:
        lines = [f"{self.subject.replace('/', ' ', 1)}: {self.reason}", *self.details[:limit]]
        if limit and len(self.details) > limit:
            lines.append(f"and {len(self.details) - limit:,} more")
        return "\n  ".join(lines)


def check(
    work: Work, *, memory: int | None, offline: bool, in_full: bool = False
) -> tuple[dict[str, str], str]:
    """The sources to leave out, and a notice that says so. Raises if the study cannot do without one of them.

    `memory` is None where jobs run on other machines. `offline` looks at the study's own paths only.
    With `in_full`, it can do without none that its jobs ask for.
    """
    table, subjects = work.table, work.subjects
    problems = list(_lacking_corpora(work))
    mistakes = [
        Problem(data.subject, "its file is missing", data.missing)
        for data in table.sources.vectors.values()
        # Without its file a row gets another id, and publishing would drop its record.
        if data.missing and (data.subject in subjects or not work.loaded.options.skip_published)
    ]
    if not offline:
        pending = jobs(work, work.to_make)
        wanted = {job.batch.key for job in pending if job.batch}
        if table.main and table.main.missing and table.main.subject in subjects:
            # No job asks for the test sets while there is no corpus, and they may be missing too.
            wanted |= {data.batch.key for data in table.sources.sets if data.batch}
        found = list(_unreachable(work, wanted))
        found += _too_large(work, pending, memory, {problem.subject for problem in problems + found})
        found = [problem for problem in found if problem.subject in subjects]
        if in_full:
            mistakes += found
        else:
            problems += found
        mistakes += _unreadable(work, wanted)
    failed = {problem.subject: problem.reason for problem in reversed(problems)}
    mistakes += _lacking_development_sets(work, failed)
    notice = "\n".join(problem.describe(_FILES_SHOWN) for problem in problems + mistakes)
    if not offline and any(len(problem.details) > _FILES_SHOWN for problem in problems):
        log = work.root / "logs/preflight/problems.log"
        write_text(log, "".join(problem.describe() + "\n" for problem in problems))
        notice += f"\n{log} lists every file."
    if _leaves_nothing(work, failed):
        raise GloveError(f"the study {work.loaded.name} cannot run.\n{notice}\n{_SMALLER_STUDIES}")
    if mistakes:
        raise GloveError(f"the study {work.loaded.name} cannot run.\n{notice}")
    notices = list(_remarks(work))
    if notice:
        notices.append(f"These leave their cells empty, and the rest of the study goes on:\n{notice}")
    return failed, "\n".join(notices)


def _remarks(work: Work) -> Iterator[str]:
    loaded = work.loaded
    yield from near_misses(loaded.study)
    for model, search in work.table.searches.items():
        listed = [trial.tried for trial in search.trials if not trial.round]
        if (combinations := len(set(map(repr, listed)))) < len(listed):
            yield (
                f"{model} has {combinations} combinations for its {len(listed)} trials, so they are "
                "tried again with further seeds. Every model gets the same number of trials."
            )
    if loaded.options.skip_published and loaded.bases and not work.published_plans:
        yield f"nothing is published of {' or '.join(dict.fromkeys([loaded.name, *loaded.bases]))}"


def _leaves_nothing(work: Work, failed: dict[str, str]) -> bool:
    """Whether the study has lost all that it could score, or all that it could score on."""
    table, sources = work.table, work.table.sources
    rows = [table.main.subject] if table.main else [data.subject for data in sources.vectors.values()]
    sets = [data.subject for task in TASKS for data in sources.usable_sets(task, failed)]
    had_sets = any(sources.usable_sets(task) for task in TASKS)
    return failed.keys() >= {*rows} or (had_sets and not sets)


def _lacking_corpora(work: Work) -> Iterator[Problem]:
    subjects = work.subjects
    for corpus in work.table.corpora:
        if corpus.missing and (corpus.subject in subjects or not work.loaded.options.skip_published):
            yield Problem(corpus.subject, "its files are missing", corpus.missing)
        elif corpus is work.table.main and corpus.planned.unavailable and corpus.subject in subjects:
            yield Problem(corpus.subject, corpus.planned.unavailable)


def _lacking_development_sets(work: Work, failed: dict[str, str]) -> Iterator[Problem]:
    """The development sets that a search lacks. It needs all, since on fewer another trial might win."""
    if any(isinstance(row, Search) for row in work.wanted):
        for data in work.table.sources.development:
            if reason := data.unavailable or failed.get(data.subject):
                remedy = "Settings are selected on it. Supply it, or take it out of `selection`."
                yield Problem(data.subject, reason, [remedy])


def _unreachable(work: Work, wanted: set[str]) -> Iterable[Problem]:
    sources = work.table.sources
    owners = {corpus.subject: corpus.batches for corpus in work.table.corpora}
    for data in (*sources.vectors.values(), *sources.sets, *sources.development):
        owners[data.subject] = [data.batch] if data.batch else []
    batches = {batch.key: batch for owned in owners.values() for batch in owned if batch.key in wanted}
    asked = {subject: tuple(b.key for b in owned if b.key in wanted) for subject, owned in owners.items()}
    with ThreadPoolExecutor(_SUBJECTS_AT_ONCE) as pool:
        # A corpus and its samples have the same files, which are verified once.
        checks = {keys: pool.submit(_missing_files, [batches[k] for k in keys]) for keys in {*asked.values()}}
        for subject, keys in asked.items():
            if details := checks[keys].result():
                yield Problem(subject, UNREACHABLE, details)


def _unreadable(work: Work, wanted: set[str]) -> Iterable[Problem]:
    """The user's own sets that cannot be read, which should not wait until the models are trained."""
    for data in work.table.sources.sets + work.table.sources.development:
        if not (data.batch and data.batch.key in wanted):
            continue
        for path in data.batch.local:
            try:
                with warnings.catch_warnings(action="ignore"):  # the jobs that score will give them
                    TASKS[data.task].read([path], None)
            except GloveError as error:
                yield Problem(data.subject, "it cannot be read", [str(error)])


def _missing_files(batches: list[Batch]) -> list[str]:
    sources = [source for batch in batches for source in batch.downloads]
    first = next((batch for batch in batches if batch.crawl), None)
    if first and first.crawl and all(map(cached, sources)):
        try:
            sample = crawl_sample(first.origins[0], first.span[1], first.crawl.seed)[first.span[0] :]
            sources += [file for file in sample if isinstance(file, Source)]
        except GloveError as error:
            return [str(error)]
    # One file speaks for all that its host has of these. A mirror folder can be asked about each.
    answers: dict[str, str | None] = {}
    details = []
    for source in filterfalse(cached, dict.fromkeys(sources)):
        place = urlsplit(source.url).netloc if uses_network() else source.url
        if place not in answers:
            answers[place] = probe(source)
        if reason := answers[place]:
            details.append(f"{source.url} ({reason})\n    put it at {cache_path(source)}")
    return details


def _too_large(work: Work, pending: list[Job], memory: int | None, lost: set[str]) -> Iterable[Problem]:
    """The corpora that do not fit. The main one gets the disk first, then the others from the smallest."""
    results, cache = _existing(work.root), _existing(cache_folder())
    places = {place.stat().st_dev: place for place in (cache, results)}
    free = {device: float(shutil.disk_usage(place).free) for device, place in places.items()}
    downloads = {job.batch.key: job.download for job in pending if job.batch}

    def disk(corpus: Corpus) -> float:
        costs = [job.cost for job in pending if job.corpus == corpus.name]
        return sum(cost.disk for cost in costs) + max((cost.scratch for cost in costs), default=0)

    for corpus in sorted(
        work.table.corpora, key=lambda corpus: (corpus is not work.table.main, disk(corpus))
    ):
        wanted: Counter[int] = Counter({results.stat().st_dev: int(disk(corpus))})
        wanted[cache.stat().st_dev] += int(sum(downloads.get(batch.key, 0) for batch in corpus.batches))
        least = max((least_memory(job.cost) for job in pending if job.corpus == corpus.name), default=0)
        details = [
            f"it needs about {format_size(size)} of disk in {places[device]}, "
            f"and {format_size(free[device])} is free"
            for device, size in wanted.items()
            if size > free[device]
        ]
        if memory and least > memory:
            details.append(
                f"it needs about {format_size(least)} of memory, and there is {format_size(memory)}"
            )
        if details:
            yield Problem(corpus.subject, "too large for the machine that ran the study", details)
        elif corpus.subject not in lost:
            free = {device: size - wanted[device] for device, size in free.items()}
            downloads |= dict.fromkeys((batch.key for batch in corpus.batches), 0)


def _existing(path: Path) -> Path:
    path = path.absolute()
    return next(place for place in (path, *path.parents) if place.exists())
