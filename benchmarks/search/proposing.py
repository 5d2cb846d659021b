"""The settings of a round of trials. They follow from the study and from the earlier trials' scores alone."""

from collections.abc import Iterator, Sequence
from itertools import chain, cycle, islice
from math import inf
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from glove_baselines.registry import methods
from glove_core.errors import GloveError

from ..data.checksums import short_hash
from ..parameters import complete
from ..records import RunRecord
from ..sections import Params
from .objective import objective, ranked
from .space import Range, Space, has_range, holds

if TYPE_CHECKING:
    from optuna import Study
    from optuna.distributions import BaseDistribution

ROUND_SIZE = 4  # the same on every machine, since a round's trials do not learn from each other
_ASKS = 50  # for settings that are new and go together, before a repeat will do


class Question(BaseModel):
    """What a round is proposed from, beside the earlier trials."""

    method: str
    params: Params
    dim: int
    space: Space
    starts: list[Params]
    seed: int
    first_final: int | None = None  # in a round on the main corpus: the place of the first trial there

    def completed(self, settings: Params) -> Params:
        return complete(methods().get(self.method), self.params | settings, {"dim": self.dim})


def propose(question: Question, earlier: Sequence[RunRecord], count: int) -> list[Params]:
    """Settings for the next trials. Asking for more leaves the first ones as they are."""
    if question.first_final is None:
        return list(islice(_sampled(question, [(trial, _score(trial)) for trial in earlier]), count))
    sample, finals = earlier[: question.first_final], earlier[question.first_final :]
    best, *others = (sample[place] for place in ranked(sample))
    # The starts are tried again, so that the search cannot end below them on the main corpus either.
    queue = [best.tried, *question.starts]
    if finals and has_range(question.space):
        # More text lifts every score. The sample's best ran on both corpora, and shows by how much.
        lift = 0.0 if objective(finals[0]) is None else _score(finals[0]) - _score(best)
        told = [(trial, _score(trial) + lift) for trial in sample] + [
            (trial, _score(trial)) for trial in finals
        ]
        more: Iterator[Params] = _sampled(question, told)
    else:
        queue += [trial.tried for trial in others]
        more = cycle(queue)
    done = {short_hash(trial.tried) for trial in finals}
    waiting = {key: settings for settings in queue if (key := short_hash(settings)) not in done}
    return list(islice(chain(waiting.values(), more), count))


def _score(trial: RunRecord) -> float:
    value = objective(trial)
    return -inf if value is None else value


def _sampled(question: Question, told: list[tuple[RunRecord, float]]) -> Iterator[Params]:
    """Proposals of Optuna's tree-structured Parzen estimator, which goes by the order of the scores."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    space, seed = question.space, int(short_hash(question.seed, len(told)), 16) % 2**32
    distributions = {name: _distribution(values) for name, values in space.items()}
    sampler = optuna.samplers.TPESampler(
        seed=seed, n_startup_trials=ROUND_SIZE, multivariate=True, constant_liar=False
    )
    study = optuna.create_study(direction="maximize", sampler=sampler)
    seen: list[Params] = []
    for trial, score in told:
        settings = {name: trial.tried.get(name, trial.run.setting(name)) for name in space}
        if all(holds(space[name], value) for name, value in settings.items()):  # a start may lie outside
            seen.append(settings)
            point = {name: _to_sampler(space[name], value) for name, value in settings.items()}
            study.add_trial(optuna.trial.create_trial(params=point, distributions=distributions, value=score))
    while True:
        seen.append(_ask(study, question, distributions, seen))
        yield seen[-1]


def _ask(
    study: "Study", question: Question, distributions: "dict[str, BaseDistribution]", seen: list[Params]
) -> Params:
    """Settings that go together, and that are new if the sampler finds such."""
    from optuna.trial import TrialState

    repeat = None
    for _ in range(_ASKS):
        asked = study.ask(distributions)
        settings = {name: _from_sampler(question.space[name], value) for name, value in asked.params.items()}
        try:
            question.completed(settings)
        except (GloveError, ValueError):
            study.tell(asked, -inf)
            continue
        if settings not in seen:
            return settings
        study.tell(asked, state=TrialState.FAIL)
        repeat = settings
    if repeat is None:
        raise GloveError("too few of the values under `select` go together", "Leave out those that clash.")
    return repeat


def _distribution(values: Range | list[Any]) -> "BaseDistribution":
    from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

    if not isinstance(values, Range):
        return CategoricalDistribution(range(len(values)))  # places, since a value may be any JSON
    if values.is_whole:
        return IntDistribution(int(values.low), int(values.high), log=values.log)
    return FloatDistribution(values.low, values.high, log=values.log)


def _to_sampler(values: Range | list[Any], value: Any) -> Any:
    return value if isinstance(values, Range) else values.index(value)


def _from_sampler(values: Range | list[Any], value: Any) -> Any:
    return values.rounded(value) if isinstance(values, Range) else values[value]
