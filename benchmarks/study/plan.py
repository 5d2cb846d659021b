"""The plan of one run: a row for every job that leads to a record which the run is to make."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import ceil
from pathlib import Path

from glove_baselines import Cost, Size
from glove_baselines.svd_method import cost as svd_cost
from glove_core.fields import as_flags
from glove_core.files.download import Source, cache_path
from glove_core.settings import CountSettings, TextSettings
from glove_core.vectors.released import RELEASED

from ..data.sources import as_json
from ..experiments import meaning
from ..records import Choice, Search
from ..report.artifacts import Artifact, artifacts, asked_for
from . import costs, rows
from .design import Counting, Design, Scoring, Training
from .folder import CORPUS_FILES, COUNTS_FILES, StudyFolder
from .inputs import Batch, Corpus, Data, Shard, short_hash
from .schema import LoadedStudy, Params
from .scope import Scope

# Writing parts and adding them up takes as long again as counting, so it must buy many more cores.
_COUNT_SHARD_TOKENS = 1_000_000_000
_MOST_COUNT_SHARDS = 32


class RunPlan:
    """Each method adds a job's row, after those of its inputs, and returns its output."""

    def __init__(self, loaded: LoadedStudy) -> None:
        self.design, self.study, self.folder = Design(loaded), loaded.study, StudyFolder(loaded.name)
        self.scope = Scope(self.design)
        self.stored = self.design.stored_plan(self.scope.published)
        self.rows = rows.Rows()
        self.batches: dict[str, Batch] = {}
        self._artifacts = artifacts(self.stored)
        for name, artifact in self._artifacts.items():
            self.rows.artifacts[name] = self._artifact(artifact)
        for name in asked_for(self.stored):
            self.rows.targets += [self.folder.root / file for file in self._artifacts[name].files]
            # Snakemake takes an existing table for current while a checkpoint among its inputs has not run.
            self.rows.targets += [
                self.rows.choices[key].output for key in self.rows.artifacts[name].if_chosen
            ]
        self.rows.targets = _unique(self.rows.targets)

    def without(self, unreachable: dict[str, str]) -> "RunPlan":
        """The same study, less these sources too."""
        loaded = self.design.loaded
        changed = loaded.model_copy(update={"unreachable": loaded.unreachable | unreachable})
        return RunPlan(changed) if changed != loaded else self

    def jobs(self, targets: Iterable[str] = (), *, done_too: bool = False) -> list[tuple[str, rows.Row]]:
        """Those that lead to the study's files among `targets`, or else to all its artifacts."""
        root = self.folder.root
        first = {
            root / file: root / each.files[0] for each in self._artifacts.values() for file in each.files
        }
        own = [path for path in map(Path, targets) if path.is_relative_to(root)] or self.rows.targets
        return self.rows.leading_to([first.get(path, path) for path in own], done_too=done_too)

    def _artifact(self, artifact: Artifact) -> rows.Artifact:
        design, scope = self.design, self.scope
        runs = [
            (meaning(experiment).part, id)
            for experiment in artifact.experiments
            for id in design.experiments.get(experiment, [])
            if id not in scope.beaten
        ]
        records = {(part, id): path for part, id in runs if (path := self._record(part, id))}
        row = rows.Artifact(output=self.folder.root / artifact.files[0], records=[])
        models = {design.scorings[id].run.model for _, id in runs}
        for model, search in design.searches.items():
            if artifact.reads_trials:
                row.records += filter(None, (self._record("trial", id) for id in search.trials))
            if not (artifact.reads_trials or model in models):
                continue
            if ("choice", search.key) in scope.published:
                row.records.append(self._copy("choice", search.key))
            elif choice := self._choose(search):
                row.records.append(choice)
                outcomes = [[path for (_, id), path in records.items() if id in ids] for ids in search.finals]
                row.if_chosen[search.key] = outcomes
                row.likely += outcomes[Choice.load(choice).trial - 1 if choice.exists() else 0]
        awaiting = {path for outcomes in row.if_chosen.values() for paths in outcomes for path in paths}
        row.records += [path for path in records.values() if path not in awaiting]
        if artifact.reads_corpora:
            row.records += self._corpus_records(runs)
        row.records = _unique(row.records)
        return row

    def _record(self, part: str, id: str) -> Path | None:
        """None if this run leaves it as it is."""
        scoring = self.design.scorings[id]
        if (part, id) in self.scope.published:
            return self._copy(part, id)
        possible = not scoring.unavailable and self.design.sets(part)
        return self._score(scoring, part) if possible and (part, id) in self.scope.to_make else None

    def _corpus_records(self, runs: list[tuple[str, str]]) -> Iterator[Path]:
        design, scope, corpora = self.design, self.scope, [self.design.main]
        for part, id in runs:
            scoring = design.scorings[id]
            if scoring.training and (
                (part, id) in scope.published or (not scoring.unavailable and design.sets(part))
            ):
                corpora.append(scoring.training.corpus)
        for corpus in filter(None, corpora):
            if ("corpus", corpus.name) in scope.published:
                yield self._copy("corpus", corpus.name)
            elif ("corpus", corpus.name) in scope.to_make and not corpus.planned.unavailable:
                yield self._describe(corpus)

    def _choose(self, search: Search) -> Path | None:
        trials = [path for id in search.trials if (path := self._record("trial", id))]
        if len(trials) < len(search.trials):
            return None
        row = rows.Choice(output=self.folder.record("choice", search.key), trials=trials)
        return self.rows.choices.setdefault(search.key, row).output

    def _copy(self, part: str, key: str) -> Path:
        row = rows.Copy(output=self.folder.record(part, key), published=self.scope.published[part, key])
        return self.rows.copies.setdefault(f"{part}/{key}", row).output

    def _fetch(self, batch: Batch) -> Path:
        if batch.key not in self.batches:
            self.batches[batch.key] = batch
            sources = [origin for origin in batch.origins if isinstance(origin, Source)]
            absent = len(sources) if batch.crawl else sum(not cache_path(each).exists() for each in sources)
            self.rows.sources[batch.key] = rows.Sources(
                output=self.folder.listing(batch.key),
                origins=[as_json(origin) for origin in batch.origins],
                local=batch.watched,
                flags=_words("--crawl", batch.crawl.seed, *batch.span) if batch.crawl else [],
                cost=Cost(batch.size * costs.COPY),
                download=batch.size * absent / len(batch.origins),
            )
        return self.folder.listing(batch.key)

    def _encode(self, corpus: Corpus) -> Path:
        if corpus.key in self.rows.corpora:
            return self.folder.corpus(corpus.key)
        keys = _shard_keys(corpus.key, len(corpus.shards))
        shards = [self._encode_shard(corpus, *each) for each in zip(keys, corpus.shards, strict=True)]
        flags = _words("--min-count", corpus.min_count, "--max-vocab", corpus.max_vocab)
        flags += _each("--limit", (f"{first + 1}:{most}" for first, most in corpus.limits.items()))
        self.rows.corpora[corpus.key] = rows.Corpus(
            output=self.folder.corpus(corpus.key),
            shards=shards,
            flags=flags + ["--drop-repeated-lines"] * corpus.drop_repeated_lines,
            cost=costs.merging(corpus, self._size(self.design.counting(corpus))),
            corpus=corpus.name,
        )
        return self.folder.corpus(corpus.key)

    def _encode_shard(self, corpus: Corpus, key: str, shard: Shard) -> Path:
        flags = as_flags(TextSettings, dict(self.study) | dict(shard.reader))
        flags += _words("--part", shard.part[0] + 1, shard.part[1], "--sample", shard.sample)
        table, output = self.rows.text_shards, self.folder.shard("encode", key)
        if shard.batch.crawl:  # named after its files alone, so that it serves a larger sample too
            key = "{}-{}-{}".format(*shard.batch.span, short_hash(shard.batch.key, flags))
            table, output = self.rows.crawl_parts, self.folder.crawl_part(key)
        listing, cost = self._fetch(shard.batch), costs.encoding(shard)
        row = rows.TextShard(output=output, listing=listing, flags=flags, cost=cost, corpus=corpus.name)
        return table.setdefault(key, row).output

    def _count(self, counting: Counting) -> Path:
        if counting.key in self.rows.counts:
            return self.folder.counts(counting.key)
        corpus, size = counting.corpus, self._size(counting)
        by_size = min(ceil(costs.estimated_tokens(corpus) / _COUNT_SHARD_TOKENS), _MOST_COUNT_SHARDS)
        shards = self.study.shards or by_size or 1
        whole = self.rows.counts[counting.key] = rows.Counts(
            output=self.folder.counts(counting.key),
            tokens=self._encode(corpus),
            flags=as_flags(CountSettings, vars(counting) | counting.options),
            cost=costs.counting(size, counting.window, shards),
            corpus=corpus.name,
        )
        if shards > 1:
            parts = {key: self.folder.shard("count_shard", key) for key in _shard_keys(counting.key, shards)}
            for number, (key, output) in enumerate(parts.items(), 1):
                flags = whole.flags + _words("--part", number, shards)
                self.rows.count_shards[key] = whole.model_copy(update={"output": output, "flags": flags})
            whole.parts, whole.cost = list(parts.values()), costs.gathering(size, shards)
            whole.flags = whole.flags + _each("--gather", whole.parts)
        return whole.output

    def _describe(self, corpus: Corpus) -> Path:
        if corpus.name in self.rows.descriptions:
            return self.folder.record("corpus", corpus.name)
        counting, cost, table1 = self.design.counting(corpus), self.folder.cost, self.study.table1
        tokens, counts, is_main = self._encode(corpus), self._count(counting), corpus is self.design.main
        encoded = [cost("encode_shard", shard.name) for shard in self.rows.corpora[corpus.key].shards]
        counted = [cost("count_part", part.name) for part in self.rows.counts[counting.key].parts]
        flags = [f"--name={corpus.name}"]
        if is_main:
            flags += ["--targets", *table1.targets, *_each("--probe", table1.probes)]
        flags += _each("--encoding-report", [cost("merge", corpus.key), *encoded])
        flags += _each("--counting-report", [cost("count", counting.key), *counted])
        self.rows.descriptions[corpus.name] = rows.Description(
            output=self.folder.record("corpus", corpus.name),
            tokens=tokens,
            counts=counts,
            listings=[self._fetch(batch) for batch in corpus.batches],
            flags=flags,
            cost=costs.describing(self._size(counting), counting.window, is_main),
            corpus=corpus.name,
        )
        return self.folder.record("corpus", corpus.name)

    def _train(self, training: Training, params: Params) -> Path:
        """Returns the folder of the model's files."""
        folder = self.folder.model(training.name, training.key, training.timed)
        if training.key in self.rows.models:
            return folder
        method, files = training.method, self._model_inputs(training.counting)
        # An undeclared method may read anything, and is priced as an SVD.
        reads, size = method.reads if method else ("counts",), self._size(training.counting)
        cost = (method.cost if method else svd_cost)(size, training.settings)
        own = {
            name: value for name, value in training.settings.items() if name not in training.counting.options
        }
        row = self.rows.models[training.key] = rows.Model(
            output=folder if training.timed else folder / training.files(params)[0],
            method=training.name,
            settings=training.settings,
            files={name: path for name, path in files.items() if not method or name in reads},
            inputs=[files[name] for name in reads],
            flags=as_flags(method.params, own) if method else [],
            cost=cost,
            recipe=method.recipe if method else 0,
            corpus=training.corpus.name,
        )
        if method and method.resumes:
            row.checkpoints = _words("--checkpoint-seconds", self.study.checkpoint_seconds)
        if training.timed:
            row.inputs, row.most_threads = _unique([files["tokens"], *row.inputs]), self.study.timing_threads
            row.flags += _each("--snapshot", sorted(training.snapshots))
            recounted = size.nonzeros * 8 * ("counts" in reads)
            disk = cost.disk * max(1, len(training.snapshots))
            row.cost = replace(cost, disk=disk, scratch=max(cost.scratch, recounted))
        return folder

    def _model_inputs(self, counting: Counting) -> dict[str, Path]:
        """Everything that a method's rule can ask for. Snakemake makes only what some rule does."""
        corpus, tokens, counts = counting.corpus, self._encode(counting.corpus), self._count(counting)
        files: dict[str, Path] = {name: tokens.with_name(file) for name, file in CORPUS_FILES.items()}
        files |= {name: counts.with_name(file) for name, file in COUNTS_FILES.items()}
        for table, key, name, source in (
            (self.rows.texts, corpus.key, "text", tokens),
            (self.rows.matrices, counting.key, "matrix", counts),
            (self.rows.cooccurrence_files, counting.key, "records", counts),
        ):
            cost = costs.exporting(self._size(counting), name)
            table[key] = rows.Export(output=files[name], source=source, cost=cost, corpus=corpus.name)
        return files

    def _score(self, scoring: Scoring, part: str) -> Path:
        run, table, ner = scoring.run, getattr(self.rows, part), self.study.ner
        if run.id in table:
            return self.folder.record(part, run.id)
        row = table[run.id] = rows.Evaluation(
            output=self.folder.record(part, run.id), run=run.model_dump_json(), listings=[], corpus=run.corpus
        )
        words = self._add_vectors(row, scoring)

        def listed(task: str, sets: dict[str, list[Data]] = self.design.inputs.sets) -> list[str]:
            found = {data.name: self._fetch(data.batch) for data in sets[task] if data.batch}
            row.listings = _unique([*row.listings, *found.values()])
            return [f"{name}={path}" for name, path in found.items()]

        if part == "trial":
            for task in ("analogy", "similarity"):
                if development := listed(task, self.design.inputs.development):
                    row.flags += _each(f"--{task}", development) + _each(f"--not-{task}", listed(task))
            row.cost = costs.scoring_words(words, run.dim or 300, sensitivity=False)
        elif part == "words":
            shared = [self._encode(corpus).with_name("vocabulary.txt") for corpus in scoring.common]
            row.vocabularies = _unique(row.vocabularies + shared)
            row.flags += _each("--analogy", listed("analogy")) + _each("--similarity", listed("similarity"))
            row.flags += _each("--shared-with", shared) + ["--sensitivity"] * scoring.sensitivity
            row.cost = costs.scoring_words(words, run.dim or 300, scoring.sensitivity)
        elif ner and (data := self.design.sets("ner")[0].batch):
            splits = [name for name in ("train", "dev", "test") if getattr(ner, name) or not ner.train]
            main, *others = listed("ner")
            row.flags += ["--data", main, "--splits", ",".join(splits), *_each("--other", others)]
            row.flags += ["--search"] * ner.search
            row.cost = costs.scoring_ner(words, run.dim or 300, data.size, ner.search)
        return row.output

    def _add_vectors(self, row: rows.Evaluation, scoring: Scoring) -> float:
        """Returns about how many words they have."""
        if training := scoring.training:
            folder, vocabulary = (
                self._train(training, scoring.run.params),
                self.folder.corpus(training.corpus.key, "vocabulary.txt"),
            )
            files = [folder / name for name in training.files(scoring.run.params)]
            row.vectors, row.vocabularies = [folder] if training.timed else files, [vocabulary]
            effort = folder / f"usage{training.suffix(scoring.run.params)}.json"
            row.flags += _each("--vectors", files) + _words("--vocabulary", vocabulary, "--effort", effort)
            return self._size(training.counting).words
        if not (scoring.supplied and (batch := scoring.supplied.batch)):
            return 0
        spec = self.study.vectors[scoring.run.model]
        released = RELEASED.get(spec.released or "")
        member = released.member if released and not spec.file else spec.member
        row.listings = [self._fetch(batch)]
        row.flags += _each("--supplied", row.listings) + _each("--member", filter(None, [member]))
        return released.words if released and not batch.local else batch.size / (scoring.run.dim or 300) / 4

    def _size(self, counting: Counting) -> Size:
        return costs.size_of(counting.corpus, self.folder, counting.window, counting.symmetric)


def _shard_keys(key: str, shards: int) -> list[str]:
    return [f"{key}.{number}of{shards}" for number in range(1, shards + 1)]


def _words(*values: object) -> list[str]:
    return [str(value) for value in values]


def _each(flag: str, values: Iterable[object]) -> list[str]:
    return [word for value in values for word in (flag, str(value))]


def _unique(paths: Iterable[Path]) -> list[Path]:
    return list(dict.fromkeys(paths))
