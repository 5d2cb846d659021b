"""Which settings a model's trials have. They follow from its own `select`, whatever the others have."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import product

from pydantic import JsonValue

from glove_core.errors import GloveError

from ..data.checksums import short_hash
from ..sections import Params


def candidates(
    select: dict[str, list[JsonValue]], completed: Callable[[Params], object], most: int
) -> list[Params]:
    """Each next one has the values that were tried least. `completed` refuses what cannot go together."""
    space: dict[str, Params] = {}
    for values in product(*select.values()):
        with suppress(GloveError, ValueError):
            settings = dict(zip(select, values, strict=True))
            space.setdefault(short_hash(completed(settings)), settings)
    # In the order of their hashes, which is as good as a shuffle and the same in every release.
    left, chosen, uses = [space[key] for key in sorted(space)], list[Params](), Counter[str]()
    while left and len(chosen) < most:
        best = min(left, key=lambda settings: sum(uses[repr(item)] for item in settings.items()))
        left.remove(best)
        chosen.append(best)
        uses.update(map(repr, best.items()))
    return chosen
