"""From a study's grids to the models that it trains and the scores that it takes. One model trains once."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import PurePath
from typing import Any

from glove_baselines import Method
from glove_baselines.registry import methods
from glove_core.errors import GloveError
from glove_core.vectors.released import RELEASED

from ..experiments import Experiment, meaning
from ..records import Plan, Run, Search
from ..tasks.registry import DATASETS
from .inputs import Corpus, Data, Inputs, short_hash
from .loading import built_in_models
from .schema import Grid, LoadedStudy, ModelSpec, Params
from .search import candidates
from .validation import complete, near_misses


@dataclass
class Counting:
    key: str
    corpus: Corpus
    window: int
    symmetric: bool
    options: Params  # the other settings of `glove count` that differ from their defaults


@dataclass
class Training:
    key: str
    name: str  # of its method
    method: Method | None
    counting: Counting
    dim: int
    seed: int
    params: Params
    timed: bool
    snapshots: set[int] = field(default_factory=set)

    @property
    def corpus(self) -> Corpus:
        return self.counting.corpus

    @property
    def settings(self) -> dict[str, Any]:
        shared = {"window": self.counting.window, "symmetric": self.counting.symmetric}
        shared = {} if self.method and self.method.window == "none" else shared
        return {"dim": self.dim, "seed": self.seed, **shared, **self.params}

    def suffix(self, params: Params) -> str:
        """In the names of the files that a run with `params` reads."""
        return (
            f"-{params[self.method.snapshots]}"
            if self.snapshots and self.method and self.method.snapshots
            else ""
        )

    def files(self, params: Params) -> list[str]:
        """The vectors of a run with `params` are the sum of these."""
        names = self.method.sums[str(params["vectors"])] if self.method and self.method.sums else ["vectors"]
        return [name + self.suffix(params) for name in names]


@dataclass
class Scoring:
    run: Run
    training: Training | None = None
    supplied: Data | None = None
    common: list[Corpus] = field(default_factory=list)  # it also answers the questions that all these can
    sensitivity: bool = False
    parts: set[str] = field(default_factory=set)
    unavailable: str | None = None


class Design:
    """Everything that a study asks for."""

    def __init__(self, loaded: LoadedStudy) -> None:
        self.loaded, self.study, self.inputs = loaded, loaded.study, Inputs(loaded)
        if self.inputs.mistakes:
            raise GloveError("\n".join(self.inputs.mistakes))
        self.methods, self._built_in = methods(), built_in_models()
        self.notices = list(near_misses(self.study))
        self.searches: dict[str, Search] = {}
        self.corpora: dict[str, Corpus] = {}
        self.countings: dict[str, Counting] = {}
        self.trainings: dict[str, Training] = {}
        self.scorings: dict[str, Scoring] = {}
        self.experiments: dict[str, list[str]] = {}
        main = self.study.main_corpus or next(iter(self.study.corpora), None)
        self.main = self._use(main) if main else None
        for name, grids in self.study.experiments.items():
            experiment = meaning(name)
            if experiment.part == "ner" and self.study.ner is None:
                continue
            scorings = list(self._scorings(name, grids))
            self.experiments[name] = list(dict.fromkeys(scoring.run.id for scoring in scorings))
            for scoring in scorings:
                kept = self.scorings.setdefault(scoring.run.id, scoring)
                kept.parts.add(experiment.part)
                kept.sensitivity |= experiment.sensitivity

    def counting(
        self, corpus: Corpus, window: int | None = None, symmetric: bool = True, options: Params | None = None
    ) -> Counting:
        window, options = window or self.study.window, options or {}
        key = f"{corpus.key}-window{window}{'' if symmetric else '-left'}"
        key += "".join(f"-{name}-{value}" for name, value in options.items())
        return self.countings.setdefault(key, Counting(key, corpus, window, symmetric, options))

    def every_set(self, part: str) -> list[Data]:
        sets = self.inputs.development if part == "trial" else self.inputs.sets
        return sets["ner"] if part == "ner" else sets["analogy"] + sets["similarity"]

    def sets(self, part: str) -> list[Data]:
        """The evaluation sets that can be scored. NER's first holds the training data for all."""
        sets = self.every_set(part)
        return [data for data in sets if data.batch and (part != "ner" or sets[0].batch)]

    def rename(self, scoring: Scoring, id: str) -> None:
        old, scoring.run = scoring.run.id, scoring.run.model_copy(update={"id": id})
        self.scorings = {each.run.id: each for each in self.scorings.values()}
        finals = [ids for search in self.searches.values() for ids in search.finals]
        for ids in [*self.experiments.values(), *finals]:
            ids[:] = [id if each == old else each for each in ids]

    def stored_plan(self, published: Collection[tuple[str, str]]) -> Plan:
        """What has a `published` record is not unavailable, whatever this machine lacks."""
        study, sets = self.study, self.inputs.sets
        every_set = [data for task in sets.values() for data in task]
        unavailable = {data.name: data.unavailable for data in every_set if data.unavailable}
        unavailable |= {
            id: scoring.unavailable
            for id, scoring in self.scorings.items()
            if scoring.unavailable and any((part, id) not in published for part in scoring.parts)
        }
        known = any(data.name in DATASETS for data in every_set)
        return Plan(
            study=self.loaded.name,
            title=study.title or self.loaded.name,
            findings=study.findings,
            compare_with_paper=known if study.compare_with_paper is None else study.compare_with_paper,
            main_corpus=self.main.name if self.main else None,
            corpora=[
                corpus.planned.model_copy(
                    update={"unavailable": None} if ("corpus", name) in published else {}
                )
                for name, corpus in self.corpora.items()
            ],
            runs=[scoring.run for scoring in self.scorings.values()],
            experiments=self.experiments,
            datasets={task: [data.name for data in task_sets] for task, task_sets in sets.items()},
            unavailable=unavailable,
            development={
                task: [data.name for data in sets] for task, sets in self.inputs.development.items()
            },
            searches=self.searches,
            credits=list(self.inputs.credits.values()),
            config=_without_folders(study.model_dump(mode="json", exclude_none=True)),
        )

    def _use(self, name: str) -> Corpus:
        corpus = self.inputs.corpus(name)
        self.counting(corpus)
        return self.corpora.setdefault(corpus.name, corpus)

    def _scorings(self, name: str, grids: list[Grid]) -> Iterator[Scoring]:
        experiment = meaning(name)
        if experiment.task == "ner" and grids:
            yield Scoring(Run(id="discrete", model="discrete", label="Discrete", method="none", kind="paper"))
        if self.main:
            common = []
            if experiment.shared_questions:
                used = [self._use(corpus) for grid in grids for corpus in grid.corpus or [self.main.name]]
                common = list({each.key: each for each in used if not each.planned.unavailable}.values())
            for index, grid in enumerate(grids):
                yield from self._grid(experiment, grid, common, index == 0 and experiment.takes_users_models)
        for model, spec in self.study.vectors.items():
            if name in spec.tables and grids:
                yield self._supplied(model)

    def _grid(
        self, experiment: Experiment, grid: Grid, common: list[Corpus], joinable: bool
    ) -> Iterator[Scoring]:
        study, for_ner = self.study, experiment.part == "ner"
        named = [
            name for name in (study.models if grid.models is None else grid.models) if name in study.models
        ]
        users = [name for name, model in study.models.items() if model.kind == "user"]
        joining = [name for name in users if name not in named and name not in self._built_in]
        corpora = [self._use(name) for name in grid.corpus] or [*filter(None, [self.main])]
        dims = grid.dim or [study.ner.dim if study.ner and for_ner else study.dim]
        windows: Sequence[int | None] = grid.window or [None]
        swept = [dict(zip(grid.params, values, strict=True)) for values in product(*grid.params.values())]
        for name, corpus, dim, window, symmetric, seed in product(
            named + joining * joinable, corpora, dims, windows, grid.symmetric, grid.seed or study.seed
        ):
            model = study.models[name]
            takes = method.window if (method := self.methods.get(model.method)) else "any"
            if not symmetric and (takes != "any" or name not in named):
                continue
            if takes == "none" and len(windows) * len(grid.symmetric) > 1:
                continue
            search = self._search(name) if model.select else None
            outcomes = enumerate(search.settings if search else [{}])
            for point, (trial, selected) in product(swept if name in named else [{}], outcomes):
                fixed = (model.ner_params if for_ner else {}) | point | ({"window": window} if window else {})
                settings = model.params | selected | fixed | {"symmetric": symmetric}
                scoring = self._trained(name, corpus, dim, seed, settings, experiment.timed, common)
                if search:
                    marks = {"kind": "selected", "changes": [key for key in selected if key not in fixed]}
                    scoring.unavailable = scoring.unavailable or self.scorings[search.trials[0]].unavailable
                    search.finals[trial].append(scoring.run.id)
                else:
                    marks = self._departures(scoring.run, for_ner)
                scoring.run = scoring.run.model_copy(update=marks)
                yield scoring

    def _departures(self, run: Run, for_ner: bool) -> dict[str, Any]:
        """A built-in model with other settings must not pass for the paper's, or for the published one."""
        usual = ModelSpec.model_validate(self._built_in.get(run.model, {"method": run.method}))
        if run.kind == "user" or run.kind != usual.kind:
            return {}
        changes = ["method"]
        if run.method == usual.method:
            params = self._complete(run.model, usual.params | (usual.ner_params if for_ner else {}), run.dim)
            before = Run.model_validate(dict(run) | {"params": params}).params
            changes = [key for key in before | run.params if before.get(key) != run.params.get(key)]
        if run.kind == "tuned":
            return {"changes": [key for key in changes if key != "engine"]}
        return {"kind": "changed", "changes": changes} if changes else {}

    def _search(self, name: str) -> Search:
        if name in self.searches:
            return self.searches[name]
        study, model, selection = self.study, self.study.models[name], self.study.selection
        assert selection and self.main
        corpus, dim = self._use(selection.corpus or self.main.name), selection.dim or study.dim

        def completed(settings: Params) -> object:
            params = model.params | {key: value for key, value in settings.items() if key != "window"}
            return self._complete(name, params, dim), settings.get("window")

        if not (space := candidates(model.select, completed, selection.trials)):
            raise GloveError(f"the values that {name} selects from cannot go together")
        if len(space) < selection.trials:
            self.notices.append(
                f"{name} has {len(space)} combinations for its {selection.trials} trials, so they are tried "
                "again with further seeds. Every model gets the same number of trials."
            )
        sets = [[data.name for data in self.every_set(part)] for part in ("trial", "words")]
        lost = [
            f"development set {d.name}: {d.unavailable}" for d in self.every_set("trial") if d.unavailable
        ]
        settings, trials = [space[number % len(space)] for number in range(selection.trials)], []
        for number, selected in enumerate(settings):
            seed = (study.seed[0] + number // len(space)) % 2**32
            trial = self._trained(name, corpus, dim, seed, model.params | selected, False, [])
            id = f"{name}-trial-{short_hash(trial.run.id, sets)}"
            trial.run = trial.run.model_copy(update={"id": id, "kind": "selected", "changes": [*selected]})
            trial.parts, trial.unavailable = {"trial"}, trial.unavailable or next(iter(lost), None)
            self.scorings[id] = trial
            trials.append(id)
        key, finals = f"{name}-{short_hash(trials)}", [list[str]() for _ in trials]
        return self.searches.setdefault(
            name, Search(key=key, settings=settings, trials=trials, finals=finals)
        )

    def _complete(self, name: str, params: Params, dim: int | None) -> Params:
        method = self.methods.get(self.study.models[name].method)
        try:
            return complete(method, params, {"dim": dim}) if method else params
        except (GloveError, ValueError) as error:  # each is valid, but they are not together
            raise GloveError(f"an experiment asks for {name} with {params}: {error}") from None

    def _trained(
        self,
        name: str,
        corpus: Corpus,
        dim: int,
        seed: int,
        settings: Params,
        timed: bool,
        common: list[Corpus],
    ) -> Scoring:
        """`settings` are the method's parameters, and perhaps `window` and `symmetric`."""
        model, own = self.study.models[name], dict[str, Any](settings)
        method, window, symmetric = (
            self.methods.get(model.method),
            own.pop("window", None),
            own.pop("symmetric", True),
        )
        windowed, stepped = not method or method.window != "none", timed and method and method.snapshots
        params = self._complete(name, own, dim)
        counted = {key: params[key] for key in (method.counted if method else ()) if key in params}
        counting = self.counting(corpus, window if windowed else None, symmetric, counted)
        # One run gives W, W~ and their sum, and a timed one gives every snapshot too.
        free = [method and method.sums and "vectors", method and method.passes_through(params) and stepped]
        trained = {key: value for key, value in params.items() if key not in free}
        shaped_by = short_hash(
            model.method,
            counting.key if windowed else corpus.key,
            dim,
            seed,
            trained,
            timed and self.study.timing_threads,
        )
        key = f"{corpus.name}-{dim}d-{shaped_by}"
        training = self.trainings.setdefault(
            key, Training(key, model.method, method, counting, dim, seed, trained, timed)
        )
        if isinstance(stepped, str):
            training.snapshots.add(int(str(params[stepped])))
            training.params[stepped] = max(training.snapshots)
        scored_by = short_hash(key, params, [each.key for each in common])
        run = Run(
            id=f"{name}-{corpus.name}-{dim}d-{scored_by}",
            model=name,
            label=model.label or name,
            method=model.method,
            kind=model.kind,
            corpus=corpus.name,
            dim=dim,
            window=counting.window if windowed else None,
            symmetric=counting.symmetric if windowed else None,
            seed=seed,
            params=params,
        )
        return Scoring(run, training, common=common, unavailable=corpus.planned.unavailable)

    def _supplied(self, name: str) -> Scoring:
        spec, data = self.study.vectors[name], self.inputs.vectors[name]
        released = RELEASED.get(spec.released or "")
        identity = spec.released or (data.batch and data.batch.identity)
        run = Run(
            id=f"{name}-{short_hash(identity, spec.member)}",
            model=name,
            label=spec.label or (released.label if released else name),
            method="supplied",
            kind="supplied",
            dim=spec.dim or (released.dim if released else None),
            stated_tokens=spec.tokens or (released.tokens if released else None),
            paper_row=spec.paper_row or (released.paper_row if released else None),
        )
        return Scoring(run, supplied=data, unavailable=data.unavailable)


def _without_folders(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_folders(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_without_folders(inner) for inner in value]
    return PurePath(value).name if isinstance(value, str) and value.startswith(("/", "~/", "../")) else value
