"""A model's search space: a list or a range for each setting."""

import random
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import product
from math import ceil, log, log10
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, Discriminator, Field, JsonValue, Tag, model_validator

from glove_core.errors import GloveError

from ..data.checksums import short_hash
from ..sections import Params, Section, as_list

_STEPS = 25  # a range is tried at least this finely
_EDGE = 0.05  # of a range, at either end
_DRAWS = 200  # before no values are taken to go together

Edges = tuple[float | None, float | None]
# It gives a model's parameters with these settings, and refuses those that cannot go together.
Completer = Callable[[Params], object]


class Range(Section):
    model_config = ConfigDict(serialize_by_alias=True)

    low: int | float = Field(alias="from")
    high: int | float = Field(alias="to")
    log: bool = False

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.low >= self.high:
            raise ValueError("`from` must be less than `to`. For one value, use `params`")
        if self.log and self.low <= 0:
            raise ValueError("a range with `log` must start above 0")
        return self

    @property
    def is_whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    def of_type(self, kind: type) -> "Range":
        return self.model_copy(update={"low": kind(self.low), "high": kind(self.high)})

    def at(self, share: float) -> float:
        """The value this far along."""
        if self.log:
            return float(self.low * (self.high / self.low) ** share)
        return self.low + (self.high - self.low) * share

    def rounded(self, value: float) -> int | float:
        """A short number near the value. It hides the last bits, which differ between processors."""
        if self.is_whole:
            return round(value)
        width = value * log(self.high / self.low) if self.log else self.high - self.low
        return min(max(round(value, ceil(log10(_STEPS / width))), self.low), self.high)


def _form(values: Any) -> str:
    return "[range]" if isinstance(values, dict | Range) else "[list]"


Values = Annotated[
    Annotated[Range, Tag("[range]")] | Annotated[list[JsonValue], BeforeValidator(as_list), Tag("[list]")],
    Discriminator(_form),
]
Space = dict[str, Values]


def has_range(space: Space) -> bool:
    return any(isinstance(values, Range) for values in space.values())


def holds(values: Range | list[JsonValue], value: JsonValue) -> bool:
    if isinstance(values, Range):
        return isinstance(value, int | float) and values.low <= value <= values.high
    return value in values


def edges(values: Range | list[JsonValue], limits: Edges) -> Edges:
    """The values at or beyond which a winner may have lacked room. None at a setting's own limit."""
    if isinstance(values, Range):
        ends = values.low, values.high
        near = float(f"{values.at(_EDGE):.3g}"), float(f"{values.at(1 - _EDGE):.3g}")
    else:
        numbers = [value for value in values if isinstance(value, int | float)]
        if len(numbers) < max(len(values), 3):  # of two values, each is at an edge
            return None, None
        ends = near = min(numbers), max(numbers)
    low, high = (
        None if end in (0, limit) else edge for end, edge, limit in zip(ends, near, limits, strict=True)
    )
    return low, high


def combinations(space: Space, completed: Completer, most: int) -> list[Params]:
    """Distinct settings from a space of lists. Each next one has the values that were tried least."""
    found: dict[str, Params] = {}
    for values in product(*space.values()):
        with suppress(GloveError, ValueError):
            settings: dict[str, Any] = dict(zip(space, values, strict=True))
            found.setdefault(short_hash(completed(settings)), settings)
    # In the order of their hashes, which is as good as a shuffle and the same in every release.
    left, chosen, uses = [found[key] for key in sorted(found)], list[Params](), Counter[str]()
    while left and len(chosen) < most:
        best = min(left, key=lambda settings: sum(uses[repr(item)] for item in settings.items()))
        left.remove(best)
        chosen.append(best)
        uses.update(map(repr, best.items()))
    return chosen


def random_settings(space: Space, completed: Completer, seed: int) -> Params | None:
    """Any settings that go together. They stand in for those of a trial that is yet to be proposed."""
    draws = random.Random(seed)
    for _ in range(_DRAWS):
        settings: Params = {
            name: values.rounded(values.at(draws.random()))
            if isinstance(values, Range)
            else draws.choice(values)
            for name, values in space.items()
        }
        with suppress(GloveError, ValueError):
            completed(settings)
            return settings
    return None
