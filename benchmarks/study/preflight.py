"""Before any long job: are the sources there, and will the work fit? All problems are reported together."""

import shutil
import warnings
from collections import Counter
from collections.abc import Callable, Iterable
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

from .inputs import Batch, Corpus
from .plan import RunPlan
from .rows import Row, Sources
from .schema import LoadedStudy

_SUBJECTS_AT_ONCE = 16
_FILES_SHOWN = 5
_SMALLER_STUDIES = (
    "Smaller studies: demo (offline, a few minutes), text8, wiki17m, wiki100m, released. "
    "Try: snakemake --cores 2 demo, or: glove-bench run demo --cores 2"
)

Jobs = list[tuple[str, Row]]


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


def prepare(
    loaded: LoadedStudy, last_run: dict[str, str], *, memory: int | None, offline: bool
) -> tuple[RunPlan, str]:
    """The jobs that can run, and a notice of what is left out. `last_run` is what that one left out."""
    plan = RunPlan(loaded)
    plan = plan.without(plan.scope.carried_over(last_run) | (last_run if offline else {}))
    left_out, notice = check(plan, memory=memory, offline=offline)
    return plan if offline else plan.without(left_out), notice


def check(plan: RunPlan, *, memory: int | None, offline: bool) -> tuple[dict[str, str], str]:
    """What to leave out, and a notice that says so. Raises if the study cannot do without one of those.

    `memory` is None where jobs run on other machines. `offline` looks at the study's own paths only.
    """
    design, subjects = plan.design, plan.scope.subjects
    if not design.loaded.options.skip_published:
        # Without its files a row gets another id, and publishing would drop its record. So say so.
        subjects |= {f"corpus/{name}" for name, corpus in design.corpora.items() if corpus.missing}
        subjects |= {f"vectors/{name}" for name, data in design.inputs.vectors.items() if data.missing}
    problems = [
        Problem(f"corpus/{name}", "its files are missing", corpus.missing)
        for name, corpus in design.corpora.items()
        if corpus.missing
    ]
    if design.main and design.main.planned.unavailable and not design.main.missing:
        problems.append(Problem(f"corpus/{design.main.name}", design.main.planned.unavailable))
    mistakes = [
        Problem(f"vectors/{name}", "its file is missing", data.missing)
        for name, data in design.inputs.vectors.items()
        if data.missing and f"vectors/{name}" in subjects
    ]
    if not offline:
        pending = plan.jobs()
        wanted = set(_fetches(pending))
        if design.main and design.main.missing and f"corpus/{design.main.name}" in subjects:
            # No job asks for the test sets while there is no corpus, and they may be missing too.
            wanted |= {data.batch.key for data in design.sets("words") + design.sets("ner") if data.batch}
        problems += _unreachable(plan, wanted)
        mistakes += _unreadable(plan, wanted)
        problems += _too_large(plan, pending, memory, {problem.subject for problem in problems})
    problems = [problem for problem in problems if problem.subject in subjects]
    notice = "\n".join(problem.describe(_FILES_SHOWN) for problem in problems + mistakes)
    if not offline and any(len(problem.details) > _FILES_SHOWN for problem in problems):
        log = plan.folder.root / "logs/preflight/problems.log"
        write_text(log, "".join(problem.describe() + "\n" for problem in problems))
        notice += f"\n{log} lists every file."
    failed = {problem.subject: problem.reason for problem in reversed(problems)}
    sets = [f"set/{data.name}" for data in design.sets("words") + design.sets("ner")[:1]]
    rows = [f"corpus/{design.main.name}"] if design.main else [f"vectors/{v}" for v in design.study.vectors]
    if any(needed and failed.keys() >= {*needed} for needed in (rows, sets)):
        raise GloveError(f"the study {design.loaded.name} cannot run.\n{notice}\n{_SMALLER_STUDIES}")
    if mistakes:
        raise GloveError(f"the study {design.loaded.name} cannot run.\n{notice}")
    notice = notice and f"These leave their cells empty, and the rest of the study goes on:\n{notice}"
    return failed, "\n".join(filter(None, [*design.notices, notice]))


def terms_to_show(plan: RunPlan, pending: Jobs) -> list[str]:
    """Of the restricted data that is about to be fetched. The jobs' own messages reach only their logs."""
    origins = [
        origin
        for key in _fetches(pending)
        for origin in plan.batches[key].origins
        if isinstance(origin, Source)
    ]
    first = {origin.terms: origin.url for origin in reversed(origins) if origin.terms}
    return [f"Terms of {url}: {terms}" for terms, url in first.items()]


def _fetches(pending: Jobs) -> dict[str, Sources]:
    return {row.output.stem: row for _, row in pending if isinstance(row, Sources)}


def _unreachable(plan: RunPlan, wanted: set[str]) -> Iterable[Problem]:
    design = plan.design
    owners = {f"corpus/{name}": corpus.batches for name, corpus in design.corpora.items()}
    owners |= {f"vectors/{name}": [data.batch] for name, data in design.inputs.vectors.items() if data.batch}
    owners |= {
        f"set/{data.name}": [data.batch]
        for data in design.sets("words") + design.sets("ner") + design.sets("trial")
        if data.batch
    }
    batches = {batch.key: batch for owned in owners.values() for batch in owned if batch.key in wanted}
    asked = {subject: tuple(b.key for b in owned if b.key in wanted) for subject, owned in owners.items()}
    with ThreadPoolExecutor(_SUBJECTS_AT_ONCE) as pool:
        # A corpus and its samples have the same files, which are verified once.
        checks = {keys: pool.submit(_missing_files, [batches[k] for k in keys]) for keys in {*asked.values()}}
        for subject, keys in asked.items():
            if details := checks[keys].result():
                yield Problem(subject, "its files could not be reached", details)


def _unreadable(plan: RunPlan, wanted: set[str]) -> Iterable[Problem]:
    """A mistake in the user's own evaluation file should not wait until the models are trained."""
    from ..tasks.analogy.questions import read_questions
    from ..tasks.ner.reading import read_sentences
    from ..tasks.similarity.pairs import read_pairs

    readers: dict[str, Callable[[Path], object]] = {
        "analogy": read_questions,
        "similarity": read_pairs,
        "ner": read_sentences,
    }
    inputs = plan.design.inputs
    for task, sets in [*inputs.sets.items(), *inputs.development.items()]:
        for data in sets:
            for path in data.batch.local if data.batch and data.batch.key in wanted else []:
                try:
                    with warnings.catch_warnings(action="ignore"):  # the jobs that score will give them
                        readers[task](path)
                except GloveError as error:
                    yield Problem(f"set/{data.name}", "it cannot be read", [str(error)])


def _missing_files(batches: list[Batch]) -> list[str]:
    sources = [origin for batch in batches for origin in batch.origins if isinstance(origin, Source)]
    crawl = next((batch for batch in batches if batch.crawl), None)
    if crawl and all(map(cached, sources)):
        try:
            sources += [file for file in crawl.files() if isinstance(file, Source)]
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


def _too_large(plan: RunPlan, pending: Jobs, memory: int | None, lost: set[str]) -> Iterable[Problem]:
    """The main corpus gets the disk first, then the others from the smallest up."""
    design, results = plan.design, _existing(plan.folder.root)
    cache = _existing(cache_folder())
    places = {place.stat().st_dev: place for place in (cache, results)}
    free = {device: float(shutil.disk_usage(place).free) for device, place in places.items()}
    fetches = _fetches(pending)

    def jobs_of(corpus: Corpus) -> list[Row]:
        return [row for _, row in pending if row.corpus == corpus.name]

    def disk(corpus: Corpus) -> float:
        costs = [job.cost for job in jobs_of(corpus)]
        return sum(cost.disk for cost in costs) + max((cost.scratch for cost in costs), default=0)

    for corpus in sorted(
        design.corpora.values(), key=lambda corpus: (corpus is not design.main, disk(corpus))
    ):
        subject = f"corpus/{corpus.name}"
        downloads = [fetches[batch.key] for batch in corpus.batches if batch.key in fetches]
        wanted: Counter[int] = Counter({results.stat().st_dev: int(disk(corpus))})
        wanted[cache.stat().st_dev] += int(sum(job.download for job in downloads))
        least = max((job.least_memory for job in jobs_of(corpus)), default=0)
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
            yield Problem(subject, "too large for the machine that ran the study", details)
        elif subject not in lost:
            free = {device: size - wanted[device] for device, size in free.items()}
            fetches = {key: job for key, job in fetches.items() if job not in downloads}


def _existing(path: Path) -> Path:
    path = path.absolute()
    return next(place for place in (path, *path.parents) if place.exists())
