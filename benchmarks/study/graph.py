"""The jobs of a study: what each one reads, and the settings that make it run again when they change."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path
from typing import Any

from ..records import Part
from ..report.build import ARTIFACTS, CORPUS_RECORDS, NEEDS
from ..report.results import part_of
from .inputs import Batch, Corpus
from .layout import Layout
from .planning import Counting, Design, Scoring, Training
from .schema import FrozenStudy
from .scope import Scope
from .sizes import estimate_tokens

COUNT_SHARD_TOKENS = 250_000_000
MAX_COUNT_SHARDS = 32


@dataclass
class Job:
    stage: str  # encode, count, glove, words, ...; a baseline's training is "baseline"
    key: str
    output: Path  # the first, if there are several
    subject: Any = None  # the batch, corpus, counting, training or scoring that it is about
    inputs: list[Path] = field(default_factory=list)
    settings: object = None
    part: tuple[int, int] = (0, 1)

    @property
    def published(self) -> bool:
        """It copies a published record, in place of making one."""
        return self.stage in ("corpus", "words", "ner") and self.subject is None

    @property
    def corpus(self) -> Corpus | None:
        owner = self.subject.training if isinstance(self.subject, Scoring) else self.subject
        return owner if isinstance(owner, Corpus) else getattr(owner, "corpus", None)


class Graph:
    def __init__(self, frozen: FrozenStudy) -> None:
        self.design, self.layout = Design(frozen), Layout(frozen.name)
        self.scope = Scope(self.design)
        self.plan = self.design.plan(self.scope.published)
        self.jobs: dict[tuple[str, str], Job] = {}
        self._add(Job("plan", "plan", self.layout.plan, settings=self.plan.model_dump_json()))
        for name, files in ARTIFACTS.items():
            records = list(dict.fromkeys(self._records(NEEDS[name])))
            self._add(Job("artifact", name, self.layout.root / files[0], inputs=[self.layout.plan, *records]))

    @property
    def targets(self) -> list[Path]:
        return [self.layout.root / file for files in ARTIFACTS.values() for file in files]

    def without(self, unreachable: dict[str, str]) -> "Graph":
        """The same study, less these sources too."""
        frozen = self.design.frozen
        changed = frozen.model_copy(update={"unreachable": frozen.unreachable | unreachable})
        return Graph(changed) if unreachable else self

    def pending(self, targets: Collection[Path] = ()) -> list[Job]:
        """The jobs between what is on disk and `targets`, leaving aside changes to what is there.

        With no targets, or with one that is no file of the study's, they lead to all its tables.
        """
        makers = {job.output: job for job in self.jobs.values()}
        needs = {path: [path] for path in makers}
        for name, files in ARTIFACTS.items():
            needs |= {self.layout.root / file: self.jobs["artifact", name].inputs for file in files}
        known = targets and needs.keys() >= {*targets}
        waiting, found = (
            [path for target in (targets if known else self.targets) for path in needs[target]],
            set(),
        )
        while waiting:
            path = waiting.pop()
            if path in makers and path not in found and not path.exists():
                found.add(path)
                waiting += makers[path].inputs
        return [job for job in self.jobs.values() if job.output in found]

    def vector_files(self, scoring: Scoring) -> list[Path]:
        """The trained vectors of a run are the sum of these files."""
        training, params = scoring.training, scoring.run.params
        if training is None:
            return []
        if training.method != "glove":
            layout, key = self.layout, training.key
            word = layout.timed(key, "vectors") if training.timed else layout.model(training.method, key)
            summed = training.method == "word2vec" and params["vectors"] == "sum"
            return [word, word.with_name("context")] if summed else [word]
        halves = ["word", "context"] if params["vectors"] == "sum" else [str(params["vectors"])]
        if training.timed:
            return [self.layout.timed(training.key, f"{half}-{params['iterations']}") for half in halves]
        return [self.layout.model("glove", training.key, half) for half in halves]

    def _add(self, job: Job) -> Path:
        return self.jobs.setdefault((job.stage, job.key), job).output

    def _records(self, needs: tuple[str, ...]) -> Iterator[Path]:
        design, scope = self.design, self.scope
        corpora = [design.main]
        for experiment, ids in design.experiments.items():
            part = part_of(experiment)
            for scoring in (design.scorings[id] for id in ids if experiment in needs):
                if (part, scoring.run.id) in scope.published:
                    yield self._copy(part, scoring.run.id)
                elif scoring.unavailable or not design.sets(part):
                    continue
                elif (part, scoring.run.id) in scope.to_make:
                    yield self._score(scoring, part)
                corpora.append(scoring.training.corpus if scoring.training else None)
        for corpus in filter(None, corpora if CORPUS_RECORDS in needs else []):
            if ("corpus", corpus.planned.name) in scope.published:
                yield self._copy("corpus", corpus.planned.name)
            elif ("corpus", corpus.planned.name) in scope.to_make and not corpus.planned.unavailable:
                yield self._describe(corpus)

    def _copy(self, stage: str, key: str) -> Path:
        published = self.layout.published_record(stage, key)
        return self._add(Job(stage, key, self.layout.record(stage, key), inputs=[published]))

    def _fetch(self, batch: Batch) -> Path:
        return self._add(Job("fetch", batch.key, self.layout.checksums(batch.key), batch, batch.local))

    def _encode(self, corpus: Corpus) -> Path:
        if ("merge", corpus.key) not in self.jobs:
            shards = []
            for index, shard in enumerate(corpus.shards):
                key, part = f"{corpus.key}.{index + 1}of{len(corpus.shards)}", (index, len(corpus.shards))
                output = self.layout.shard("encode", key)
                shards.append(
                    self._add(Job("encode", key, output, corpus, [self._fetch(shard.batch)], part=part))
                )
            self._add(Job("merge", corpus.key, self.layout.corpus(corpus.key), corpus, shards))
        return self.layout.corpus(corpus.key)

    def _count(self, counting: Counting) -> Path:
        if ("count", counting.key) not in self.jobs:
            inputs = [tokens := self._encode(counting.corpus)]
            by_size = min(ceil(estimate_tokens(counting.corpus) / COUNT_SHARD_TOKENS), MAX_COUNT_SHARDS)
            shards = self.design.study.shards or by_size
            for index in range(shards if shards > 1 else 0):
                key = f"{counting.key}.{index + 1}of{shards}"
                output = self.layout.shard("count_shard", key)
                inputs.append(
                    self._add(Job("count_shard", key, output, counting, [tokens], part=(index, shards)))
                )
            self._add(Job("count", counting.key, self.layout.counts(counting.key), counting, inputs))
        return self.layout.counts(counting.key)

    def _describe(self, corpus: Corpus) -> Path:
        name, is_main = corpus.planned.name, corpus is self.design.main
        inputs = [self._encode(corpus), self._count(self.design.counting(corpus))]
        settings = is_main and self.design.study.table1.model_dump()
        return self._add(Job("corpus", name, self.layout.record("corpus", name), corpus, inputs, settings))

    def _train(self, training: Training) -> list[Path]:
        layout, key, counting = self.layout, training.key, training.counting
        tokens = self._encode(training.corpus)
        source = tokens if training.method == "word2vec" else self._count(counting)
        if training.timed:
            job = Job("timed", key, layout.timed(key), training, [source], sorted(training.snapshots))
            return [self._add(job)]
        if training.method == "glove":
            word = self._add(Job("glove", key, layout.model("glove", key, "word"), training, [source]))
            return [word, word.with_name("context")]
        if training.method not in ("word2vec", "svd"):
            # A user's rule may ask for any of these. Those that it does not ask for never run.
            corpus = training.corpus
            self._add(Job("text", corpus.key, layout.corpus(corpus.key, "tokens.txt"), corpus, [tokens]))
            for stage, file in (("matrix", "counts.npz"), ("records", "counts.bin")):
                self._add(Job(stage, counting.key, layout.counts(counting.key, file), counting, [source]))
        word = self._add(Job("baseline", key, layout.model(training.method, key), training, [source]))
        return [word, word.with_name("context")] if training.method == "word2vec" else [word]

    def _score(self, scoring: Scoring, part: Part) -> Path:
        id, sets, ner = scoring.run.id, self.design.sets(part), self.design.study.ner
        if (part, id) not in self.jobs:
            inputs = [self._fetch(data.batch) for data in [*sets, scoring.supplied] if data and data.batch]
            if scoring.training:
                inputs += self._train(scoring.training)
                corpora = [scoring.training.corpus, *scoring.common]
                inputs += [self._encode(corpus).with_name("vocabulary.txt") for corpus in corpora]
            how = ner and (ner.search, bool(ner.dev)) if part == "ner" else scoring.sensitivity
            settings = ([data.name for data in sets], how)
            self._add(
                Job(part, id, self.layout.record(part, id), scoring, list(dict.fromkeys(inputs)), settings)
            )
        return self.layout.record(part, id)
