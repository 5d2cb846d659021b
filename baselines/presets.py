"""The presets of `glove fit`, for a study's models."""

from typing import Any

from glove_baselines.method import SHARED
from glove_core.fields import declared
from glove_core.presets import CorpusSize
from glove_core.settings import MethodName
from glove_core.training_options import TrainingOptions


def filled_in(params: type, method: MethodName, given: dict[str, Any], size: CorpusSize) -> dict[str, Any]:
    """What `glove fit` would train with: the window, `whiten`, and each setting that `params` declares."""
    options = {name for group in TrainingOptions.GROUPS for name in declared(group)}
    fitting = TrainingOptions(method=method, **{name: given[name] for name in given.keys() & options})
    wanted = declared(params).keys() - SHARED | {"window", "whiten"}
    return {name: value for name, value in fitting.settings_for(size).items() if name in wanted}
