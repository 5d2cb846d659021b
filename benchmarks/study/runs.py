"""From a study's grids to its table of runs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

from glove_baselines.registry import methods
from glove_core.errors import GloveError
from glove_core.vectors.released import RELEASED

from ..data.checksums import short_hash
from ..experiments import Experiment, meaning
from ..records import Fingerprint, Run
from ..sections import Params
from ..steps.recipes import RECIPES
from ..tasks.registry import TASKS, tasks_of
from .batches import Batch
from .corpora import Corpus
from .file.loading import built_in_models
from .file.schema import SELECTING_TASKS, Grid, ModelSpec
from .file.validation import complete
from .rows import Counting, Description, Evaluation, Point, Row, Search, Training
from .search import candidates
from .sources import Sources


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

    def completed(self, row: Evaluation, selected: Params) -> Evaluation:
        """A selected model's row with these settings. Its record keeps its name, and its run gets an id."""
        assert row.point
        run, training = self._trained(replace(row.point, settings=selected | row.point.settings))
        run = run.model_copy(update={"kind": row.run.kind, "changes": row.run.changes})
        return replace(row, run=run, training=training, search=None)

    def _experiment(self, name: str, grids: list[Grid]) -> Iterator[Evaluation]:
        experiment = meaning(name)
        if not grids:
            return
        for task in TASKS.values():
            if task.table == name and (label := task.without_vectors):
                run = Run(id=label.lower(), model=label.lower(), label=label, method="none", kind="paper")
                yield self._row(run, experiment)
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
        named = [
            name for name in (study.models if grid.models is None else grid.models) if name in study.models
        ]
        users = [name for name, model in study.models.items() if model.kind == "user"]
        joining = [name for name in users if users_join and name not in named and name not in self._built_in]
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

    def _trained(self, point: Point) -> tuple[Run, Training]:
        study, model = self.study, self.study.models[point.model]
        method, own = self.methods.get(model.method), dict[str, Any](model.params | point.settings)
        window, symmetric = own.pop("window", study.window), own.pop("symmetric", True)
        params = self._complete(point.model, own, point.dim)
        counted = {name: params[name] for name in (method.counted if method else ()) if name in params}
        # One training gives W, W~ and their sum, and a timed one gives every snapshot too.
        trained, snapshots = dict(params), list[int]()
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
            study.timing_threads if point.timed else None,
            tuple(snapshots),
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
        )
        return run, training

    def _complete(self, name: str, params: Params, dim: int | None) -> Params:
        method = self.methods.get(self.study.models[name].method)
        try:
            return complete(method, params, {"dim": dim}) if method else params
        except (GloveError, ValueError) as error:  # each is valid, but they are not together
            raise GloveError(f"an experiment asks for {name} with {params}: {error}") from None

    def _trained_row(self, point: Point, experiment: Experiment) -> Evaluation:
        if not self.study.models[point.model].select:
            run, training = self._trained(point)
            run = run.model_copy(update=self._departures(run, experiment.part))
            return self._row(run, experiment, point, training)
        search = self._search(point.model)
        # Any trial's settings show what the row has apart from the selected ones.
        run, training = self._trained(replace(point, settings=search.settings[0] | point.settings))
        selected = [name for name in search.settings[0] if name not in point.settings]
        id = f"{point.model}-{point.corpus.name}-{point.dim}d-{short_hash(search.id, run.id, selected)}"
        run = run.model_copy(update={"id": id, "kind": "selected", "changes": selected}).unselected()
        row = self._row(run, experiment, point, training)
        inputs = short_hash(row.fingerprint.inputs, search.fingerprint.inputs, search.fingerprint.sets)
        fingerprint = row.fingerprint.model_copy(update={"inputs": inputs})
        return replace(row, fingerprint=fingerprint, training=None, search=search)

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
        return replace(self._row(run, experiment), supplied=data, unavailable=data.unavailable)

    def _row(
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
        return Evaluation(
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

    def _search(self, name: str) -> Search:
        if name in self.searches:
            return self.searches[name]
        study, model, selection = self.study, self.study.models[name], self.study.selection
        assert selection and self.main
        corpus, dim = self.sources.corpus(selection.corpus or self.main.name), selection.dim or study.dim

        def completed(settings: Params) -> object:
            params = model.params | {key: value for key, value in settings.items() if key != "window"}
            return self._complete(name, params, dim), settings.get("window")

        if not (space := candidates(model.select, completed, selection.trials)):
            raise GloveError(f"the values that {name} selects from cannot go together")
        tests = [data for data in self.sources.sets if data.task in SELECTING_TASKS]
        set_names = [[data.name for data in sets] for sets in (self.sources.development, tests)]
        settings, trials = [space[number % len(space)] for number in range(selection.trials)], []
        for number, selected in enumerate(settings):
            point = Point(name, corpus, dim, (study.seed[0] + number // len(space)) % 2**32, selected)
            run, training = self._trained(point)
            id = f"{name}-trial-{short_hash(run.id, set_names)}"
            run = run.model_copy(update={"id": id, "kind": "selected", "changes": [*selected]})
            trials.append(self._row(run, Experiment(part="trial"), point, training))
        inputs = short_hash([trial.fingerprint.inputs for trial in trials])
        self.searches[name] = Search(
            part="choice",
            id=f"{name}-{short_hash([trial.id for trial in trials])}",
            fingerprint=trials[0].fingerprint.model_copy(update={"inputs": inputs}),
            unavailable=trials[0].unavailable,
            settings=settings,
            trials=trials,
        )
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
