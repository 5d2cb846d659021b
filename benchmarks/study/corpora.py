"""A study's corpora, each cut into the shards that jobs encode."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import Any

from ..data.checksums import short_hash
from ..data.sources import Origin, public_name
from ..records import Identity, PlannedCorpus
from ..steps.recipes import RECIPES
from .batches import Batch
from .file.schema import Crawl

_SHARD_BYTES = 48 << 20
_MOST_SHARDS = 128
_MOST_CRAWL_FILES = 64  # for one job


@dataclass(frozen=True)
class Shard:
    batch: Batch
    text: dict[str, Any]  # the values of TextSettings
    sample: float
    part: tuple[int, int] = (1, 1)  # of its one large file


@dataclass(frozen=True, eq=False)
class Corpus:
    study: str
    planned: PlannedCorpus
    settings: str  # a hash of what the study file says of its text, but for the files
    shards: list[Shard]
    min_count: int
    max_vocab: int
    max_tokens: int | None
    # The limits of the corpora within it: from the shard of that index to the end, at most so many tokens.
    included_limits: dict[int, int]
    drop_repeated_lines: bool
    count_shards: int | None  # if the study says how many jobs count it
    missing: list[str]  # names this machine's paths, which results must not
    complete: bool  # none of its files is missing or switched off
    published: Identity | None

    @property
    def name(self) -> str:
        return self.planned.name

    @property
    def subject(self) -> str:
        return f"corpus/{self.name}"

    @cached_property
    def identity(self) -> Identity:
        """It follows from the text, however that is cut. Without the text, the published one stands."""
        if self.published and not self.complete:
            return self.published
        whole = [shard for shard in self.shards if shard.part[0] == 1]
        content = short_hash([checksum for shard in whole for checksum in shard.batch.local.values()])
        return Identity(id=f"{self.name}-{self._hash_of_names()}", content=content, settings=self.settings)

    @cached_property
    def key(self) -> str:
        return f"{self.name}-{short_hash(self.identity.id, self.identity.content, RECIPES['encode'])}"

    @cached_property
    def keyed_shards(self) -> dict[str, Shard]:
        """A crawl's shard is named after its files alone, so that it serves a larger sample too."""
        keyed = {}
        for number, shard in enumerate(self.shards, 1):
            if shard.batch.crawl:
                key = f"{short_hash(shard.batch.key, shard.text, shard.sample, RECIPES['encode'])}.crawl"
            else:
                key = f"{self.key}.{number}of{len(self.shards)}"
            keyed[key] = shard
        return keyed

    @property
    def batches(self) -> list[Batch]:
        return list({shard.batch.key: shard.batch for shard in self.shards}.values())

    @property
    def limits(self) -> dict[int, int]:
        """Its own limit and the included ones, less those that an earlier and smaller one makes idle."""
        found = {0: self.max_tokens} if self.max_tokens else {}
        for first, most in sorted(self.included_limits.items()):
            if most < min(found.values(), default=most + 1):
                found[first] = most
        return found

    def path(self, pattern: str) -> Path:
        return Path(pattern.format(study=self.study, corpus=self.key))

    def sampled(self, share: float) -> list[Shard]:
        return [replace(shard, sample=shard.sample * share) for shard in self.shards]

    def _hash_of_names(self) -> str:
        """Of its files' names and its settings. Runs' ids follow from it, so its form must not change."""
        files: list[object] = []
        for index, shard in enumerate(self.shards):
            batch, text = shard.batch, shard.text
            limited = sum(first <= index for first in self.included_limits)
            how = [text["format"], text["encoding"], shard.sample, limited if limited > 1 else bool(limited)]
            how += text["column"]
            if text["unwrap"]:
                how.append(True)
            if batch.crawl and batch.span[0] == 0:
                files.append((public_name(batch.origins[0]), batch.crawl.files, batch.crawl.seed, how))
            elif not batch.crawl and shard.part[0] == 1:
                files += [(*name, how) for name in batch.names]
        included = self.included_limits.values() or [None]
        limits = (self.min_count, self.max_vocab, self.max_tokens, *included)
        text = self.shards[0].text if self.shards else {}
        return short_hash(
            files, limits, self.drop_repeated_lines, text.get("tokenizer"), text.get("keep_case")
        )


def file_shards(
    files: list[tuple[Origin, int]], shards: int | None, text: dict[str, Any], sample: float
) -> list[Shard]:
    """Small files share a shard, and a large one is cut into several."""
    total = sum(size for _, size in files)
    shards = shards or min(ceil(total / _SHARD_BYTES), _MOST_SHARDS) or 1
    target = ceil(total / shards) or 1
    groups: list[list[tuple[Origin, int]]] = []
    filled = target
    for file, size in files:
        if filled >= target or size > target:
            groups.append([])
            filled = 0
        groups[-1].append((file, size))
        filled += size
    found = []
    for batch in map(Batch.of, groups):
        parts = max(1, round(batch.size / target)) if len(batch.origins) == 1 else 1
        found += [Shard(batch, text, sample, (part, parts)) for part in range(1, parts + 1)]
    return found


def crawl_shards(
    listing: Origin, crawl: Crawl, shards: int | None, text: dict[str, Any], sample: float
) -> list[Shard]:
    """Unless `shards` is given, a span's start fixes its length, so more files change only the last."""
    edges = [0]
    while (start := edges[-1]) < crawl.files:
        step = ceil(crawl.files / shards) if shards else min(max(start // 16, 1), _MOST_CRAWL_FILES)
        edges.append(min(start + step, crawl.files))
    return [Shard(Batch.of_crawl(listing, crawl, span), text, sample) for span in pairwise(edges)]
