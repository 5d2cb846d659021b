"""Where a study keeps its files. With "{study}" and "{key}" for names, these are the rules' patterns."""

from dataclasses import dataclass
from pathlib import Path

from ..records import Part


@dataclass(frozen=True)
class Layout:
    study: str

    @property
    def root(self) -> Path:
        return Path("results", self.study)

    @property
    def published(self) -> Path:
        return Path("results", "published", self.study)

    @property
    def work(self) -> Path:
        return self.root / "work"

    @property
    def unfinished(self) -> Path:
        return self.root / "unfinished"

    @property
    def frozen(self) -> Path:
        return self.work / "study.json"

    @property
    def plan(self) -> Path:
        return self.root / "plan.json"

    def record(self, part: Part | str, key: str) -> Path:
        return self.root / "records" / part / f"{key}.json"

    def published_record(self, part: Part | str, key: str) -> Path:
        return self.published / self.record(part, key).relative_to(self.root)

    def log(self, stage: str, key: str) -> Path:
        return self.root / "logs" / stage / f"{key}.log"

    def cost(self, stage: str, key: str) -> Path:
        return self.work / "costs" / stage / f"{key}.json"

    def checksums(self, key: str) -> Path:
        return self.work / "sources" / f"{key}.json"

    def shard(self, stage: str, key: str) -> Path:
        return self.work / "shards" / stage / key

    def corpus(self, key: str, file: str = "tokens") -> Path:
        return self.work / "corpora" / key / file

    def counts(self, key: str, file: str = "counts") -> Path:
        return self.work / "counts" / key / file

    def model(self, method: str, key: str, file: str = "vectors") -> Path:
        return self.work / "models" / method / key / file

    def answers(self, key: str) -> Path:
        return self.work / "answers" / f"{key}.answers"

    def timed(self, key: str, file: str = "") -> Path:
        return self.work / "timed" / key / file
