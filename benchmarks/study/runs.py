"""From a study's grids to its table of runs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

from glove_baselines import Size
from glove_baselines.registry import methods
from glove_core.errors import GloveError
from glove_core.presets import CorpusSize, whitening_share
from glove_core.vectors.released import RELEASED

from ..data.checksums import short_hash
from ..experiments import Experiment, meaning
from ..parameters import ANY_SIZE, complete, has_preset, is_whitened_here
from ..records import Fingerprint, Run
from ..sections import Params
from ..steps.recipes import RECIPES
from ..tasks.registry import TASKS, tasks_of
from .batches import Batch
from .corpora import Corpus
from .file.loading import built_in_models
from .file.schema import SELECTING_TASKS, Grid, ModelSpec
from .rows import Counting, Description, Evaluation, Point, Queries, Row, Search, Training
from .search import SearchPlanner
from .sources import Sources

_LARGE = Size(tokens=6e9, words=4e5, nonzeros=2.5e9)


class RunTable:
    """Everything that a study asks for. A run that several experiments have is one row."""

    def __init__(self, sources: Sources) -> None:
        self.sources, self.study = sources, sources.loaded.study
        self.methods, self._built_in = methods(), built_in_models()
        main = self.study.main_corpus or next(iter(self.study.corpora), None)
        self.main = sources.corpus(main) if main else None
        self.searches: dict[str, Search] = {}  # by model
        found = {
            name: {row.name: row for row in self._experiment(name, grids)}
            for name, grids in self.study.experiments.items()
            if any(TASKS[data.task].part == meaning(name).part for data in sources.sets)
        }
        # A row is scored under the other protocols too if any of its experiments asks for that.
        rows: dict[str, Evaluation] = {}
        for name in sorted(found, key=lambda name: not meaning(name).sensitivity):
            rows = found[name] | rows
        self.experiments = {name: [rows[row] for row in own] for name, own in found.items()}

    @cached_property
    def evaluations(self) -> list[Evaluation]:
        """The experiments' rows, and then the trials."""
        groups = [*self.experiments.values(), *(search.trials for search in self.searches.values())]
        return list(dict.fromkeys(row for rows in groups for row in rows))

    @cached_property
    def corpora(self) -> list[Corpus]:
        used = [self.main, *(row.point.corpus for row in self.evaluations if row.point)]
        return list(dict.fromkeys(filter(None, used)))

    @cached_property
    def descriptions(self) -> dict[str, Description]:
        return {corpus.name: self._description(corpus) for corpus in self.corpora}

    @property
    def batches(self) -> list[Batch]:
        sources = self.sources
        others = [data.batch for data in (*sources.sets, *sources.development, *sources.vectors.values())]
        return [*(batch for corpus in self.corpora for batch in corpus.batches), *filter(None, others)]

    @property
    def rows(self) -> list[Row]:
        return [*self.evaluations, *self.searches.values(), *self.descriptions.values()]

    def completed(self, row: Evaluation, chosen: Params, size: CorpusSize = ANY_SIZE) -> Evaluation:
        """A waiting row with these settings. It keeps its name, and a selected model's run gets an id."""
        assert row.point
        if row.search and "whiten" in chosen and is_whitened_here(self.methods.get(row.run.method)):
            # A preset lowers its whitening for more dimensions, so any other winner must too.
            tried = row.search.trials[0].point
            assert tried
            share = whitening_share(row.point.dim, tried.dim)
            chosen = chosen | {"whiten": round(float(str(chosen["whiten"])) * share, 4)}
        point = replace(row.point, settings=chosen | row.point.settings)
        run, training = self.trained(point, size)
        changes = [name for name in chosen if name not in row.point.settings] if chosen else row.run.changes
        marks = {"id": run.id if row.search else row.id, "kind": row.run.kind, "changes": changes}
        return replace(
            row, run=run.model_copy(update=marks), point=point, training=training, search=None, round=None
        )

    def _experiment(self, name: str, grids: list[Grid]) -> Iterator[Evaluation]:
        experiment = meaning(name)
        if not grids:
            return
        for task in TASKS.values():
            if task.table == name and (label := task.without_vectors):
                run = Run(id=label.lower(), model=label.lower(), label=label, method="none", kind="paper")
                yield self.row(run, experiment)
        if main := self.main:
            used = [self.sources.corpus(name) for grid in grids for name in grid.corpus or [main.name]]
            # A corpus that this machine lacks still chose the questions of the published points.
            usable = [corpus for corpus in used if corpus.published or not corpus.planned.unavailable]
            shared = tuple(dict.fromkeys(usable)) if experiment.shared_questions else ()
            for index, grid in enumerate(grids):
                for point in self._points(grid, experiment, index == 0 and experiment.takes_users_models):
                    yield self._trained_row(replace(point, shared=shared), experiment)
        for model, spec in self.study.vectors.items():
            if name in spec.tables:
                yield self._supplied_row(model, experiment)

    def _points(self, grid: Grid, experiment: Experiment, users_join: bool) -> Iterator[Point]:
        study = self.study
        assert self.main
        named = grid.named(study.models)
        others = [name for name in study.models if name not in (*named, *grid.without)]
        joining = [name for name in others if users_join and self._is_own(name)]
        corpora = [self.sources.corpus(name) for name in grid.corpus] or [self.main]
        task = tasks_of(experiment.part)[0]
        dims = grid.dim or [task.dim(getattr(study, task.name)) or study.dim]
        windows: Sequence[Params] = [{"window": window} for window in grid.window] or [{}]
        swept = [dict(zip(grid.params, values, strict=True)) for values in product(*grid.params.values())]
        for name, corpus, dim, window, symmetric, seed in product(
            named + joining, corpora, dims, windows, grid.symmetric, grid.seed or study.seed
        ):
            model = study.models[name]
            takes = method.window if (method := self.methods.get(model.method)) else "any"
            if not symmetric and (takes != "any" or name not in named):
                continue
            if takes == "none" and len(windows) * len(grid.symmetric) > 1:
                continue
            for params in swept if name in named else [{}]:
                settings = model.params_for(experiment.part) | params | window | {"symmetric": symmetric}
                yield Point(name, corpus, dim, seed, settings, experiment.timed)

    def _is_own(self, name: str) -> bool:
        """Whether the user defined the model, or wrote its rule."""
        model = self.study.models[name]
        return model.kind == "user" and (name not in self._built_in or model.method in self.sources.rules)

    def trained(self, point: Point, size: CorpusSize = ANY_SIZE) -> tuple[Run, Training]:
        """A point's run and its model. Only a preset looks at `size`."""
        study, model = self.study, self.study.models[point.model]
        method, own = self.methods.get(model.method), dict[str, Any](model.params | point.settings)
        symmetric = own.pop("symmetric", True)
        params: dict[str, Any] = self._complete(point.model, own, point.dim, size)
        window = params.pop("window", study.window)
        counted = {name: params[name] for name in (method.counted if method else ()) if name in params}
        # One training gives W, W~ and their sum, whitened or not, and a timed one gives every snapshot too.
        trained, snapshots = dict(params), list[int]()
        if is_whitened_here(method):
            trained.pop("whiten", None)
        if has_preset(method, params):
            del trained["preset"]
        if method and method.sums:
            del trained["vectors"]
        if method and method.snapshots and point.timed:
            snapshots = [int(str(params[method.snapshots]))]
            if method.passes_through(params):
                del trained[method.snapshots]
        if method and method.window == "none":
            window = study.window
        training = Training(
            model.method,
            method,
            self.sources.rules.get(model.method),
            Counting(point.corpus, window, symmetric, counted),
            point.dim,
            point.seed,
            trained,
            self._timing_threads if point.timed else None,
            tuple(snapshots),
            self._queries if self._asks_for_queries(model.method) else None,
        )
        scored_by = short_hash(training.id, params, [corpus.identity.id for corpus in point.shared])
        run = Run(
            id=f"{point.model}-{point.corpus.name}-{point.dim}d-{scored_by}",
            model=point.model,
            label=model.label or point.model,
            method=model.method,
            kind=model.kind,
            corpus=point.corpus.name,
            dim=point.dim,
            window=window if training.has_window else None,
            symmetric=symmetric if training.has_window else None,
            seed=point.seed,
            params=params,
            trained_on=model.trained_on,
        )
        return run, training

    def _asks_for_queries(self, name: str) -> bool:
        method = self.methods.get(name)
        return "queries" in method.reads if method else name in self.sources.querying_rules

    @cached_property
    def _queries(self) -> Queries:
        sets = [data for task in SELECTING_TASKS for data in self.sources.usable_sets(task)]
        return Queries(sets, self.study.keep_case or self.study.tokenizer == "whitespace")

    @cached_property
    def _timing_threads(self) -> int:
        """The study's, or fewer if one of the timed models cannot use so many."""
        limits = [self.study.timing_threads]
        for name, grids in self.study.experiments.items():
            for grid in grids if meaning(name).timed else []:
                for point in self._points(grid, meaning(name), users_join=False):
                    training = self.trained(replace(point, timed=False))[1]
                    if training.method:
                        limits.append(training.method.cost(_LARGE, training.settings).max_threads)
        return min(limits)

    def _complete(self, name: str, params: Params, dim: int | None, size: CorpusSize = ANY_SIZE) -> Params:
        try:
            return complete(self.methods.get(self.study.models[name].method), params, {"dim": dim}, size)
        except (GloveError, ValueError) as error:  # each is valid, but they are not together
            raise GloveError(f"an experiment asks for {name} with {params}: {error}") from None

    def _trained_row(self, point: Point, experiment: Experiment) -> Evaluation:
        if not self.study.models[point.model].select:
            run, training = self.trained(point)
            run = run.model_copy(update=self._departures(run, experiment.part))
            return self.row(run, experiment, point, training)
        search = self._search(point.model)
        # Any trial's settings show what the row has apart from the selected ones.
        run, training = self.trained(replace(point, settings=search.stand_in | point.settings))
        selected = [name for name in search.edges if name not in point.settings]
        id = f"{point.model}-{point.corpus.name}-{point.dim}d-{short_hash(search.id, run.id, selected)}"
        run = run.model_copy(update={"id": id, "kind": "selected", "changes": selected}).without(selected)
        row = self.row(run, experiment, point, training)
        # The presets' recipe covers the rule by which the winner's whitening is lowered.
        made_from = search.fingerprint.inputs, search.fingerprint.sets, RECIPES["presets"]
        return replace(row.waiting_for(*made_from), search=search)

    def _departures(self, run: Run, part: str) -> dict[str, Any]:
        """The marks that keep a built-in model with other settings from passing for the usual one."""
        usual = ModelSpec.model_validate(self._built_in.get(run.model, {"method": run.method}))
        if run.kind == "user" or run.kind != usual.kind:
            return {}
        changes = ["method"]
        if run.method == usual.method:
            params = self._complete(run.model, usual.params | usual.params_for(part), run.dim)
            before = Run.model_validate(dict(run) | {"params": params}).params
            changes = [key for key in before | run.params if before.get(key) != run.params.get(key)]
        if run.kind == "tuned":
            return {"changes": [key for key in changes if key != "engine"]}
        return {"kind": "changed", "changes": changes} if changes else {}

    def _supplied_row(self, name: str, experiment: Experiment) -> Evaluation:
        spec, data = self.study.vectors[name], self.sources.vectors[name]
        released, identity = RELEASED.get(spec.released or ""), self.sources.vectors_identity(name)
        run = Run(
            id=f"{name}-{short_hash(identity.id, spec.member)}",
            model=name,
            label=spec.label or (released.label if released else name),
            method="supplied",
            kind="supplied",
            dim=spec.dim or (released.dim if released else None),
            stated_tokens=spec.tokens or (released.tokens if released else None),
            paper_row=spec.paper_row or (released.paper_row if released else None),
        )
        return replace(self.row(run, experiment), supplied=data, unavailable=data.unavailable)

    def row(
        self, run: Run, experiment: Experiment, point: Point | None = None, training: Training | None = None
    ) -> Evaluation:
        sources, is_trial = self.sources, experiment.part == "trial"
        tasks = [TASKS[name] for name in SELECTING_TASKS] if is_trial else tasks_of(experiment.part)
        tests = [data for task in tasks for data in sources.usable_sets(task.name)]
        sets, held_out = (sources.development, tests) if is_trial else (tests, [])
        corpora = [point.corpus, *point.shared] if point else []
        inputs: list[object] = [run.id, *(corpus.identity.content for corpus in corpora)]
        inputs += [data.batch.key for data in held_out if data.batch]
        if run.method == "supplied":
            inputs.append(sources.vectors_identity(run.model).content)
        inputs += [data.name for task in tasks if task.trains for data in sources.usable_sets(task.name)[:1]]
        options = dict(
            item for task in tasks for item in task.options(getattr(self.study, task.name)).items()
        )
        recipes: dict[str, int | str] = {task.name: task.recipe for task in tasks}
        if training:
            recipes |= training.recipes
        fingerprint = Fingerprint(
            inputs=short_hash(inputs, options),
            sets={f"{data.task}/{data.name}": data.batch.key for data in sets if data.batch},
            sensitivity=experiment.sensitivity,
            recipes=recipes,
        )
        row = Evaluation(
            part=experiment.part,
            id=run.id,
            fingerprint=fingerprint,
            unavailable=_why_unavailable(corpora),
            run=run,
            sets=sets,
            options=options,
            held_out=held_out,
            point=point,
            training=training,
        )
        return self._waiting_for_preset(row) if training and has_preset(training.method, run.params) else row

    def _waiting_for_preset(self, row: Evaluation) -> Evaluation:
        """The row with only the settings that the study gives, until its corpus is measured."""
        assert row.point
        given = self.study.models[row.point.model].params | row.point.settings
        chosen = {*row.run.params, "window"} - given.keys()
        changes = [name for name in row.run.changes if name not in chosen or row.run.kind == "selected"]
        run = row.run.without(chosen).model_copy(update={"changes": changes})
        return replace(row.waiting_for(RECIPES["presets"]), run=run)

    def _search(self, name: str) -> Search:
        if name not in self.searches:
            self.searches[name] = SearchPlanner(self, name).search()
        return self.searches[name]

    def _description(self, corpus: Corpus) -> Description:
        counting = Counting(corpus, self.study.window)
        table1 = self.study.table1 if corpus is self.main else None
        fingerprint = Fingerprint(
            inputs=short_hash(counting.id, corpus.identity.content),
            sets={"table1": short_hash(table1.model_dump())} if table1 else {},
            recipes={stage: RECIPES[stage] for stage in ("encode", "count", "describe")},
        )
        return Description(
            part="corpus",
            id=corpus.name,
            fingerprint=fingerprint,
            unavailable=corpus.planned.unavailable,
            counting=counting,
            table1=table1,
        )


def _why_unavailable(corpora: list[Corpus]) -> str | None:
    """The first corpus is the run's own, and the others choose its shared questions."""
    for corpus in corpora:
        if reason := corpus.planned.unavailable:
            return reason if corpus is corpora[0] else f"it shares its questions with {corpus.name}: {reason}"
    return None
