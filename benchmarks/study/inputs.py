"""A study's inputs, resolved without the network: corpora cut into shards, evaluation sets, given vectors."""

import hashlib
import json
import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise, product
from math import ceil
from pathlib import Path

from glove_core.errors import GloveError
from glove_core.files.repositories import bundle
from glove_core.vectors.released import RELEASED

from ..data.sources import Origin, crawl_sample, public_name, sha256
from ..records import Credit, PlannedCorpus
from ..tasks.registry import DATASETS, TASKS
from .locations import resolve
from .schema import CorpusSpec, Crawl, LoadedStudy, Location, SetSpec
from .validation import suggest

SHARD_BYTES = 48 << 20
MAX_SHARDS = 128
_MOST_CRAWL_FILES = 64  # for one job
# For planning, where an address comes with no size.
_USUAL_BYTES = {"corpus": 100 << 20, "vectors": 500 << 20, "set": 1 << 20}


def short_hash(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:10]


def _crawl_spans(files: int, shards: int | None) -> list[tuple[int, int]]:
    """Unless `shards` is given, a span's start fixes its length, so more files change only the last."""
    edges = [0]
    while (start := edges[-1]) < files:
        step = ceil(files / shards) if shards else min(max(start // 16, 1), _MOST_CRAWL_FILES)
        edges.append(min(start + step, files))
    return list(pairwise(edges))


def _is_pattern(path: Path) -> bool:
    """Snakemake would look for wildcards in such a name, so its batch's key holds the file's time instead."""
    return not {*"{}<>"}.isdisjoint(str(path))


@dataclass(frozen=True)
class Batch:
    """Files that one job fetches and checks. For a crawl, the one origin is its listing."""

    origins: tuple[Origin, ...]
    size: int
    crawl: Crawl | None = None
    span: tuple[int, int] = (0, 0)  # which files of the crawl's sample
    packaged: frozenset[Origin] = frozenset()  # those that come with a Python package

    @cached_property
    def identity(self) -> str:
        """The same on every machine."""
        files = [(public_name(origin), getattr(origin, "sha256", None)) for origin in self.origins]
        return short_hash(files, self.crawl and (self.crawl.seed, self.span))

    @cached_property
    def key(self) -> str:
        contents = [sha256(path) for path in self.local if path in self.packaged and path.is_file()]
        stamps = [path.stat().st_mtime_ns for path in self.local if _is_pattern(path)]
        return short_hash(self.identity, self.local, *contents, *stamps)

    @property
    def local(self) -> list[Path]:
        return [origin for origin in self.origins if isinstance(origin, Path)]

    @property
    def places(self) -> list[object]:
        """Equal for the same files, however they were named."""
        return [origin.resolve() if isinstance(origin, Path) else origin.url for origin in self.origins]

    @property
    def watched(self) -> list[Path]:
        """Installing a package again renews its files' times, so the key holds their content instead."""
        return [path for path in self.local if path not in self.packaged and not _is_pattern(path)]

    def files(self) -> list[Origin]:
        if self.crawl:
            return crawl_sample(self.origins[0], self.span[1], self.crawl.seed)[self.span[0] :]
        return list(self.origins)


@dataclass(frozen=True)
class Shard:
    batch: Batch
    part: tuple[int, int]
    reader: CorpusSpec  # the corpus that names these files
    sample: float


@dataclass
class Corpus:
    planned: PlannedCorpus
    key: str = ""
    shards: list[Shard] = field(default_factory=list)
    min_count: int = 1
    max_vocab: int = 1
    max_tokens: int | None = None
    # The limits of the corpora within it: from the shard of that index to the end, at most so many tokens.
    included_limits: dict[int, int] = field(default_factory=dict)
    drop_repeated_lines: bool = False
    missing: list[str] = field(default_factory=list)  # names this machine's paths, which results must not

    @property
    def name(self) -> str:
        return self.planned.name

    @property
    def limits(self) -> dict[int, int]:
        """Its own too, less those that an earlier and smaller one makes idle."""
        found = {0: self.max_tokens} if self.max_tokens else {}
        for first, most in sorted(self.included_limits.items()):
            if most < min(found.values(), default=most + 1):
                found[first] = most
        return found

    @property
    def batches(self) -> list[Batch]:
        return list({shard.batch.key: shard.batch for shard in self.shards}.values())


@dataclass
class Data:
    """An evaluation set, or vectors that were not trained here."""

    name: str
    batch: Batch | None = None
    unavailable: str | None = None
    missing: list[str] = field(default_factory=list)


class Inputs:
    def __init__(self, loaded: LoadedStudy) -> None:
        self._loaded, self._study, self._folder = loaded, loaded.study, Path(loaded.folder)
        self._corpora: dict[str, Corpus] = {}
        self._packaged: set[Origin] = set()
        self.credits: dict[str, Credit] = {}
        self.mistakes: list[str] = []  # in what the study cannot do without
        self.sets: dict[str, list[Data]] = {
            "analogy": [self._evaluation_set(spec, "analogy") for spec in self._study.analogy],
            "similarity": [self._evaluation_set(spec, "similarity") for spec in self._study.similarity],
            "ner": self._ner_sets(),
        }
        self.development: dict[str, list[Data]] = {
            task: [self._evaluation_set(spec, task) for spec in getattr(self._study.selection, task, [])]
            for task in ("analogy", "similarity")
        }
        self.vectors = {name: self._supplied(name) for name in self._study.vectors}
        for task, tests in self.sets.items():
            names = [data.name for data in tests + self.development.get(task, [])]
            for name in sorted({name for name in names if names.count(name) > 1}):
                self.mistakes.append(
                    f"two {task} sets are called {name!r}. Write one as {{name: ..., file: ...}}."
                )
            for test, data in product(tests, self.development.get(task, [])):
                if test.batch and data.batch and test.batch.places == data.batch.places:
                    self.mistakes.append(
                        f"the development set {data.name!r} is the test set {test.name!r}. "
                        "Settings must not be chosen on a test set, so give it one role."
                    )

    def corpus(self, name: str) -> Corpus:
        """The corpus of that name, or its stand-in if it has no files."""
        if name not in self._corpora:
            spec = self._study.corpora[name]
            if spec.stand_in and spec.enabled and not (spec.files or spec.crawl or spec.include):
                corpus = self.corpus(spec.stand_in)
                corpus.planned.stand_in, corpus.planned.paper_name = True, spec.paper_name
                self._corpora[name] = corpus
            else:
                self._corpora[name] = self._corpus(name, spec)
        return self._corpora[name]

    def _corpus(self, name: str, spec: CorpusSpec) -> Corpus:
        study, parts = self._study, [self.corpus(part) for part in spec.include]
        whole = parts[0].planned if len(parts) == 1 else None
        corpus = Corpus(
            PlannedCorpus(
                name=name,
                label=spec.label or (" + ".join(part.planned.label for part in parts) if parts[1:] else name),
                genre=whole.genre if whole and spec.genre == "other" else spec.genre,
                paper_name=spec.paper_name,
                caveat=spec.caveat,
                stand_in=any(part.planned.stand_in for part in parts),
                sample_of=whole.name if whole and (spec.sample < 1 or spec.max_tokens) else None,
            ),
            min_count=spec.min_count or study.min_count,
            max_vocab=spec.max_vocab or study.max_vocab,
            max_tokens=spec.max_tokens,
            drop_repeated_lines=spec.drop_repeated_lines or any(part.drop_repeated_lines for part in parts),
        )
        reasons = [self._loaded.unreachable.get(f"corpus/{name}"), None if spec.enabled else "switched off"]
        # A part that is too large makes the whole too large, and so is no reason to skip a sample of it.
        reasons += [part.planned.unavailable for part in parts if part.missing or not part.shards]
        for part in parts:
            corpus.missing += part.missing
            # A sample of a corpus that was cut short is that share of what was kept.
            corpus.included_limits |= {
                len(corpus.shards) + first: ceil(most * spec.sample) for first, most in part.limits.items()
            }
            corpus.shards += [replace(shard, sample=shard.sample * spec.sample) for shard in part.shards]
        if not parts and spec.enabled:
            try:
                corpus.shards = self._shards(spec)
            except GloveError as error:
                corpus.missing.append(str(error))
                reasons.append("its files are missing")
            if spec.credit or spec.terms:
                credit = Credit(name=corpus.planned.label, credit=spec.credit or "", terms=spec.terms or "")
                self.credits[name] = credit
        corpus.planned.unavailable = next(filter(None, reasons), None)
        corpus.key = f"{name}-{self._identity(corpus)}"
        return corpus

    def _identity(self, corpus: Corpus) -> str:
        """Follows from the text and its vocabulary, however the text is cut into shards."""
        files: list[object] = []
        for index, shard in enumerate(corpus.shards):
            limited = sum(first <= index for first in corpus.included_limits)
            how = (
                shard.reader.format,
                shard.reader.encoding,
                shard.sample,
                limited if limited > 1 else bool(limited),
                *shard.reader.column,
                *[True] * shard.reader.unwrap,
            )
            if (crawl := shard.batch.crawl) and shard.batch.span[0] == 0:
                files.append((public_name(shard.batch.origins[0]), crawl.files, crawl.seed, how))
            elif not crawl and shard.part[0] == 0:
                files += [
                    (public_name(file), getattr(file, "sha256", None), how) for file in shard.batch.origins
                ]
        limits = (
            corpus.min_count,
            corpus.max_vocab,
            corpus.max_tokens,
            *(corpus.included_limits.values() or [None]),
        )
        return short_hash(
            files, limits, corpus.drop_repeated_lines, self._study.tokenizer, self._study.keep_case
        )

    def _shards(self, spec: CorpusSpec) -> list[Shard]:
        if crawl := spec.crawl:
            listing = tuple(resolve(crawl.listing, self._folder))
            spans = _crawl_spans(crawl.files, self._study.shards)
            batches = [Batch(listing, crawl.file_size * (b - a), crawl, (a, b)) for a, b in spans]
            return [Shard(batch, (0, 1), spec, spec.sample) for batch in batches]
        files = [file for location in spec.files for file in self._sized("corpus", location)]
        files = list(zip(bundle([file for file, _ in files]), (size for _, size in files), strict=True))
        total = sum(size for _, size in files)
        target = ceil(total / (self._study.shards or min(ceil(total / SHARD_BYTES), MAX_SHARDS) or 1)) or 1
        groups: list[list[tuple[Origin, int]]] = []
        filled = target
        for file, size in files:
            if filled >= target or size > target:
                groups.append([])
                filled = 0
            groups[-1].append((file, size))
            filled += size
        shards = []
        for group in groups:
            batch = self._batch(group)
            parts = max(1, round(batch.size / target)) if len(group) == 1 else 1
            shards += [Shard(batch, (k, parts), spec, spec.sample) for k in range(parts)]
        return shards

    def _sized(self, kind: str, location: Location, *, keep_folder: bool = False) -> list[tuple[Origin, int]]:
        stated = location.about or _USUAL_BYTES[kind]
        files = resolve(location, self._folder, keep_folder=keep_folder)
        self._packaged.update(files if location.at.startswith("package:") else ())
        return [
            (file, file.stat().st_size if isinstance(file, Path) else file.size or stated) for file in files
        ]

    def _batch(self, files: list[tuple[Origin, int]]) -> Batch:
        origins = tuple(file for file, _ in files)
        return Batch(
            origins, sum(size for _, size in files), packaged=frozenset(self._packaged.intersection(origins))
        )

    def _data(self, kind: str, name: str, locations: list[Location], *, folders: bool = False) -> Data:
        files, missing = [], []
        for location in locations:
            try:
                found = self._sized(kind, location, keep_folder=folders)
            except GloveError as error:
                missing.append(str(error))
                continue
            if len(found) > 1:
                self.mistakes.append(f"{location.at} is {len(found)} files, and {name!r} takes one.")
            files += found
        if missing and kind == "vectors":  # a run that does not score them can do without
            return Data(name, unavailable="its file is missing", missing=missing)
        self.mistakes += missing
        return self._reachable(kind, name, files)

    def _reachable(self, kind: str, name: str, files: list[tuple[Origin, int]]) -> Data:
        reason = self._loaded.unreachable.get(f"{kind}/{name}")
        return Data(name, None if reason else self._batch(files), reason)

    def _evaluation_set(self, spec: SetSpec, task: str) -> Data:
        if spec.unavailable:
            return Data(spec.name, unavailable=spec.unavailable)
        built_in = TASKS[task].datasets
        if dataset := built_in.get(spec.name):
            self.credits[spec.name] = Credit(name=dataset.label, credit=dataset.credit, terms=dataset.terms)
        if spec.file:
            return self._data("set", spec.name, [spec.file], folders=task == "ner")
        if dataset:
            return self._reachable(
                "set", spec.name, [(source, source.size or 0) for source in dataset.sources]
            )
        if spec.name.isalnum() and not any(
            os.path.lexists(folder / spec.name) for folder in (Path(), self._folder)
        ):
            self.mistakes.append(
                f"there is no {task} set called {spec.name!r}. {suggest(spec.name, built_in)}"
            )
            return Data(spec.name)
        path = Path(spec.name)
        # A file that shares its stem with a built-in set must not be taken for it.
        name = path.name if path.stem.lower() in DATASETS else path.stem
        return self._data("set", name, [Location(at=spec.name)], folders=task == "ner")

    def _ner_sets(self) -> list[Data]:
        ner = self._study.ner
        if ner is None:
            return []
        if ner.train:
            name = ner.name or Path(ner.train.at).stem
            sets = [self._data("set", name, [*filter(None, (ner.train, ner.dev, ner.test))], folders=True)]
        else:
            sets = [self._evaluation_set(SetSpec(name="conll2003"), "ner")]
        for name, location in (("ace", ner.ace), ("muc7", ner.muc7)):
            if location:
                sets.append(self._data("set", name, [location], folders=True))
            elif sets[0].name == "conll2003":
                sets.append(Data(name, unavailable=f"needs an LDC licence; give its path as ner.{name}"))
        return sets + [self._evaluation_set(spec, "ner") for spec in ner.others]

    def _supplied(self, name: str) -> Data:
        spec = self._study.vectors[name]
        if spec.released:
            released = RELEASED[spec.released]
            self.credits[name] = Credit(name=spec.released, credit=released.credit, terms=released.terms)
        if spec.file:
            return self._data("vectors", name, [spec.file])
        return self._reachable("vectors", name, [(released.source, released.size)])
