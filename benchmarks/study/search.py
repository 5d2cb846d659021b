"""A model's trials, as rows of the study's table. They follow from its own `select` alone."""

from dataclasses import replace
from typing import TYPE_CHECKING, get_args

from glove_core.errors import GloveError
from glove_core.settings import WhiteningSettings

from ..data.checksums import short_hash
from ..experiments import Experiment
from ..parameters import parameters_of
from ..search.proposing import ROUND_SIZE, Question
from ..search.space import Range, Space, combinations, edges, has_range, random_settings
from ..sections import Params
from ..steps.recipes import RECIPES
from .corpora import Corpus
from .file.schema import SELECTING_TASKS
from .rows import Evaluation, Point, Round, Search

if TYPE_CHECKING:
    from .runs import RunTable


class SearchPlanner:
    """The trials that are known from the study file come first. A checkpoint proposes each later round."""

    def __init__(self, table: "RunTable", name: str) -> None:
        study, model = table.study, table.study.models[name]
        assert study.selection and table.main
        self._table, self._name, self._selection, self._main = table, name, study.selection, table.main
        method = table.methods.get(model.method)
        self._parameters = parameters_of(method.params if method else WhiteningSettings)
        self._question = Question(
            method=model.method,
            params=model.params,
            dim=study.selection.dim or study.dim,
            space=self._typed(model.select),
            starts=model.start,
            seed=study.selection.seed,
        )
        tests = [data for data in table.sources.sets if data.task in SELECTING_TASKS]
        self._set_names = [[data.name for data in sets] for sets in (table.sources.development, tests)]
        self._trials: list[Evaluation] = []

    def search(self) -> Search:
        selection, question, trials = self._selection, self._question, self._trials
        corpus = self._table.sources.corpus(selection.corpus or self._main.name)
        trials += [self._listed_trial(corpus, settings, repeat) for settings, repeat in self._listed()]
        self._add_rounds(corpus, selection.trials, question)
        final = question.model_copy(update={"first_final": selection.trials})
        self._add_rounds(self._main, selection.trials + selection.final_trials, final)
        inputs = short_hash([trial.fingerprint.inputs for trial in trials], RECIPES["search"])
        limits = {name: (each.least, each.most) for name, each in self._parameters.items()}
        return Search(
            part="choice",
            id=f"{self._name}-{short_hash([trial.id for trial in trials])}",
            fingerprint=trials[0].fingerprint.model_copy(update={"inputs": inputs}),
            unavailable=trials[-1].unavailable,
            trials=trials,
            final_trials=selection.final_trials,
            stand_in=self._stand_in(0),
            edges={
                name: edges(values, limits.get(name, (None, None))) for name, values in question.space.items()
            },
        )

    def _typed(self, space: Space) -> Space:
        """A range has whole numbers if its parameter has. A rule alone declares none, so its ends decide."""
        typed = dict(space)
        for name, values in space.items():
            if not isinstance(values, Range):
                continue
            if declared := self._parameters.get(name):
                is_whole = float not in (declared.type, *get_args(declared.type))
            else:
                is_whole = values.is_whole and values.high - values.low > 1
            typed[name] = values.of_type(int if is_whole else float)
        return typed

    def _listed(self) -> list[tuple[Params, int]]:
        """The settings of the first round, each with the number of times that it has come before."""
        question, count = self._question, self._selection.trials
        listed = [(settings, 0) for settings in question.starts[:count]]
        if has_range(question.space):
            return listed

        def completed(settings: Params) -> object:
            params = question.completed(settings)
            return {name: value for name, value in params.items() if name != "window"}, settings.get("window")

        if not (found := combinations(question.space, completed, count)):
            raise self._clash()
        return listed + [(found[n % len(found)], n // len(found)) for n in range(count - len(listed))]

    def _listed_trial(self, corpus: Corpus, settings: Params, repeat: int) -> Evaluation:
        seed = (self._table.study.seed[0] + repeat) % 2**32
        point = Point(self._name, corpus, self._question.dim, seed, settings)
        run, training = self._table.trained(point)
        id = f"{self._name}-trial-{short_hash(run.id, self._set_names)}"
        run = run.model_copy(update={"id": id, "kind": "selected", "changes": [*settings]})
        return self._table.row(run, Experiment(part="trial"), point, training)

    def _add_rounds(self, corpus: Corpus, until: int, question: Question) -> None:
        trials = self._trials
        point = Point(self._name, corpus, question.dim, self._table.study.seed[0], {})
        while len(trials) < until:
            earlier, numbers = trials.copy(), range(len(trials), min(len(trials) + ROUND_SIZE, until))
            stand_ins = [self._stand_in(number) for number in numbers]
            # A round's size is no part of its trials' names, so that a longer search keeps a shorter one's.
            asked = short_hash(question.model_dump(), [trial.id for trial in earlier], self._set_names)
            made_from = [trial.fingerprint.inputs for trial in earlier], RECIPES["search"]
            rows = []
            for place, settings in enumerate(stand_ins):
                run, training = self._table.trained(replace(point, settings=settings))
                id = f"{self._name}-trial-{short_hash(asked, place, run.id)}"
                run = run.model_copy(update={"id": id, "kind": "selected", "changes": [*settings]}).without(
                    settings
                )
                row = self._table.row(run, Experiment(part="trial"), point, training).waiting_for(made_from)
                rows.append(replace(row, unavailable=row.unavailable or (earlier or [row])[-1].unavailable))
            round = Round(
                part="round",
                id=f"{self._name}-{short_hash([row.id for row in rows])}",
                fingerprint=rows[0].fingerprint,
                question=question,
                earlier=earlier,
                stand_ins=stand_ins,
            )
            trials += [replace(row, round=round, place=place) for place, row in enumerate(rows)]

    def _stand_in(self, number: int) -> Params:
        if (settings := random_settings(self._question.space, self._question.completed, number)) is None:
            raise self._clash()
        return settings

    def _clash(self) -> GloveError:
        return GloveError(f"the values that {self._name} selects from cannot go together")
