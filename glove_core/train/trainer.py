"""What a method must do to be trained. training.py does the rest, and has the table of methods."""

from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any, Protocol

from ..machine.parallel import Team
from ..machine.simd import Lanes
from .anchoring import Start
from .parameters import Parameters


class Trainer(Protocol):
    """One method's part of training. `costs` are always those of the passes that have ended so far."""

    parameters: Parameters
    position: int  # tokens into the present pass, for a method that can stop within one

    def __init__(self, source: Any, settings: Any, lanes: Lanes, start: Start | None) -> None:
        """Give the parameters their starting values. `source` is the Counts or Tokens to train on."""

    @classmethod
    def bytes_needed(cls, words: int, settings: Any, lanes: Lanes) -> int:
        """The memory of the parameters, of the vectors made from them, and of any buffers."""

    def warm_up(self) -> None:
        """Compile or load the kernels, which is not training time."""

    def steps(
        self, costs: Sequence[float], team: Team, advance: Callable[[float], None]
    ) -> Generator[float | None]:
        """Train on, and yield wherever a checkpoint may be saved: the mean cost if a pass ended, or None."""

    def cost_limits(self, costs: Sequence[float]) -> tuple[float, float]:
        """A usual cost for the latest pass, and the one above which training has diverged."""

    def state(self) -> dict[str, Any]:
        """What a checkpoint must keep beside the parameters, as JSON."""

    def restore(self, state: Mapping[str, Any]) -> None: ...

    def report(self) -> dict[str, Any]:
        """The method's part of `--report`: `tokens`, any other sizes, and the `settings` that it used."""
