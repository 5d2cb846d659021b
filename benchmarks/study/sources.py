"""A study's sources, resolved without the network: its corpora, evaluation sets and supplied vectors."""

import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from math import ceil
from pathlib import Path

from glove_baselines.registry import asks_for
from glove_core.errors import GloveError
from glove_core.fields import declared
from glove_core.files.repositories import bundle
from glove_core.settings import TextSettings
from glove_core.vectors.released import RELEASED

from ..data.checksums import short_hash
from ..data.sources import Origin
from ..records import Credit, Identity, PlannedCorpus
from ..sections import Location, SetSpec
from ..tasks.registry import TASKS
from ..tasks.task import Task
from ..user_rules import rule_hash, user_rules
from .batches import Batch, resolve
from .corpora import Corpus, Shard, crawl_shards, file_shards
from .file.schema import SELECTING_TASKS, CorpusSpec, LoadedStudy
from .file.validation import suggest

# For planning, where an address comes with no size.
_USUAL_BYTES = {"corpus": 100 << 20, "vectors": 500 << 20, "set": 1 << 20}
_CUTS = {"min_count", "max_vocab", "max_tokens", "sample", "drop_repeated_lines"}


@dataclass(frozen=True, eq=False)
class Data:
    """An evaluation set, or vectors that were not trained here."""

    name: str
    subject: str
    batch: Batch | None = None
    unavailable: str | None = None
    missing: list[str] = field(default_factory=list)
    task: str = ""  # of a set
    released: str | None = None  # the name of released vectors
    member: str | None = None  # the vectors' file within an archive


class Sources:
    """A *subject* names a source in messages and in the plan: corpus/NAME, vectors/NAME or set/NAME."""

    def __init__(
        self, loaded: LoadedStudy, unreachable: Mapping[str, str], published: Mapping[str, Identity]
    ) -> None:
        self.loaded, self.unreachable, self.published = loaded, dict(unreachable), dict(published)
        self._study, self._folder = loaded.study, Path(loaded.folder)
        self._corpora: dict[str, Corpus] = {}
        self._mistakes: list[str] = []
        self.credits: dict[str, Credit] = {}
        self.sets = [
            self._set(spec, task)
            for name, task in TASKS.items()
            for spec in task.sets(getattr(self._study, name))
        ]
        self.development = [
            self._set(spec, TASKS[name])
            for name in SELECTING_TASKS
            for spec in getattr(self._study.selection, name, [])
        ]
        self.vectors = {name: self._supplied(name) for name in self._study.vectors}
        self.rules = {method: rule_hash(path) for method, path in user_rules().items()}
        self.querying_rules = {method for method, path in user_rules().items() if asks_for(path, "queries")}
        if mistakes := [*self._mistakes, *self._clashes()]:
            raise GloveError("\n".join(mistakes))

    def corpus(self, name: str) -> Corpus:
        """The corpus of that name, or its stand-in if it has no files."""
        spec = self._study.corpora[name]
        if stand_in := _stand_in(spec):
            return self.corpus(stand_in)
        if name not in self._corpora:
            self._corpora[name] = self._corpus(name, spec)
        return self._corpora[name]

    def usable_sets(self, task: str, lost: Collection[str] = ()) -> list[Data]:
        """A task's test sets that can be had. None can be scored without the task's training data."""
        own = [data for data in self.sets if data.task == task]
        usable = [data for data in own if not data.unavailable and data.subject not in lost]
        return [] if TASKS[task].trains and usable[:1] != own[:1] else usable

    def vectors_identity(self, name: str) -> Identity:
        """Where their file is missing, the published one stands."""
        data = self.vectors[name]
        if not data.batch:
            return self.published.get(data.subject, Identity())
        id = self._study.vectors[name].released or short_hash(data.batch.names, None)
        return Identity(id=id, content=data.batch.key)

    def _corpus(self, name: str, spec: CorpusSpec) -> Corpus:
        study, parts = self._study, [self.corpus(part) for part in spec.include]
        shards, limits = list[Shard](), dict[int, int]()
        missing = [message for part in parts for message in part.missing]
        reasons = [self.unreachable.get(f"corpus/{name}"), None if spec.enabled else "switched off"]
        # A part that is too large makes the whole too large, and so is no reason to skip a sample of it.
        reasons += [part.planned.unavailable for part in parts if not part.complete]
        for part in parts:
            # A sample of a corpus that was cut short is that share of what was kept.
            limits |= {len(shards) + first: ceil(most * spec.sample) for first, most in part.limits.items()}
            shards += part.sampled(spec.sample)
        if not parts and spec.enabled:
            try:
                shards = self._shards(spec)
            except GloveError as error:
                missing.append(str(error))
                reasons.append("its files are missing")
            if spec.credit or spec.terms:
                self.credits[name] = Credit(
                    name=spec.label or name, credit=spec.credit or "", terms=spec.terms or ""
                )
        shaping = _CUTS | declared(TextSettings).keys()
        own = [each.model_dump(include=shaping) for each in (study, spec)]
        settings = short_hash(own, [part.settings for part in parts])
        published = self.published.get(f"corpus/{name}")
        return Corpus(
            study=self.loaded.name,
            planned=self._described(name, parts, next(filter(None, reasons), None)),
            settings=settings,
            shards=shards,
            min_count=spec.min_count or study.min_count,
            max_vocab=spec.max_vocab or study.max_vocab,
            max_tokens=spec.max_tokens,
            included_limits=limits,
            drop_repeated_lines=spec.drop_repeated_lines or any(part.drop_repeated_lines for part in parts),
            count_shards=study.shards,
            missing=missing,
            complete=spec.enabled and not missing and all(part.complete for part in parts),
            published=published if published and published.settings in (None, settings) else None,
        )

    def _described(self, name: str, parts: list[Corpus], unavailable: str | None) -> PlannedCorpus:
        spec = self._study.corpora[name]
        original = next((other for other in self._study.corpora.values() if _stand_in(other) == name), None)
        whole = parts[0].planned if len(parts) == 1 else None
        return PlannedCorpus(
            name=name,
            label=spec.label or (" + ".join(part.planned.label for part in parts) if parts[1:] else name),
            genre=whole.genre if whole and spec.genre == "other" else spec.genre,
            paper_name=(original or spec).paper_name,
            caveat=spec.caveat,
            stand_in=bool(original) or any(part.planned.stand_in for part in parts),
            sample_of=whole.name if whole and (spec.sample < 1 or spec.max_tokens) else None,
            unavailable=unavailable,
        )

    def _shards(self, spec: CorpusSpec) -> list[Shard]:
        given = dict(self._study) | dict(spec)
        text = {name: given[name] for name in declared(TextSettings) if name in given}
        if spec.crawl:
            listing = resolve(spec.crawl.listing, self._folder)[0]
            return crawl_shards(listing, spec.crawl, self._study.shards, text, spec.sample)
        origins, sizes = zip(*(file for at in spec.files for file in self._sized("corpus", at)), strict=True)
        return file_shards([*zip(bundle(origins), sizes, strict=True)], self._study.shards, text, spec.sample)

    def _sized(self, kind: str, location: Location, keep_folder: bool = False) -> list[tuple[Origin, int]]:
        stated = location.about or _USUAL_BYTES[kind]
        files = resolve(location, self._folder, keep_folder=keep_folder)
        return [
            (file, file.stat().st_size if isinstance(file, Path) else file.size or stated) for file in files
        ]

    def _one_file(
        self, kind: str, name: str, location: Location, keep_folder: bool = False
    ) -> tuple[Origin, int]:
        first, *others = self._sized(kind, location, keep_folder)
        if others:
            self._mistakes.append(f"{location.at} is {len(others) + 1} files, and {name!r} takes one.")
        return first

    def _set(self, spec: SetSpec, task: Task) -> Data:
        name, locations, dataset = spec.name, spec.files, task.datasets.get(spec.name)
        if spec.unavailable:
            return Data(name, f"set/{name}", unavailable=spec.unavailable, task=task.name)
        files: list[tuple[Origin, int]] = []
        if dataset:
            self.credits[name] = Credit(name=dataset.label, credit=dataset.credit, terms=dataset.terms)
            if not locations:
                files = [(source, source.size or 0) for source in dataset.sources]
        elif not locations:
            if name.isalnum() and not any(
                os.path.lexists(folder / name) for folder in (Path(), self._folder)
            ):
                self._mistakes.append(
                    f"there is no {task.name} set called {name!r}. {suggest(name, task.datasets)}"
                )
            else:
                name, locations = _set_name(Path(name)), [Location(at=name)]
        for location in locations:
            try:
                files.append(self._one_file("set", name, location, task.reads_folders))
            except GloveError as error:
                self._mistakes.append(str(error))
        subject = f"set/{name}"
        return Data(name, subject, Batch.of(files, name), self.unreachable.get(subject), task=task.name)

    def _supplied(self, name: str) -> Data:
        spec, subject = self._study.vectors[name], f"vectors/{name}"
        if spec.released:
            released = RELEASED[spec.released]
            self.credits[name] = Credit(name=spec.released, credit=released.credit, terms=released.terms)
        try:
            file = (
                self._one_file("vectors", name, spec.file) if spec.file else (released.source, released.size)
            )
        except GloveError as error:  # a run that does not score them can do without
            return Data(name, subject, unavailable="its file is missing", missing=[str(error)])
        member = spec.member if spec.file else released.member
        batch, unavailable = Batch.of([file]), self.unreachable.get(subject)
        return Data(name, subject, batch, unavailable, released=spec.released, member=member)

    def _clashes(self) -> Iterator[str]:
        names = [(data.task, data.name) for data in self.sets + self.development]
        for task, name in sorted({name for name in names if names.count(name) > 1}):
            yield f"two {task} sets are called {name!r}. Write one as {{name: ..., file: ...}}."
        for test, data in product(self.sets, self.development):
            if test.task == data.task and _places(test) and _places(test) == _places(data):
                yield (
                    f"the development set {data.name!r} is the test set {test.name!r}. "
                    "Settings must not be chosen on a test set, so give it one role."
                )


def _stand_in(spec: CorpusSpec) -> str | None:
    return spec.stand_in if spec.enabled and not (spec.files or spec.crawl or spec.include) else None


def _set_name(path: Path) -> str:
    """A file's stem, or its whole name if it could be taken for a built-in set."""
    is_taken = any(path.stem.lower() in task.datasets for task in TASKS.values())
    return path.name if is_taken else path.stem


def _places(data: Data) -> list[object]:
    """Equal for the same files, however they were named."""
    origins = data.batch.origins if data.batch else []
    return [origin.resolve() if isinstance(origin, Path) else origin.url for origin in origins]
