"""The command of classification.smk."""

from pathlib import Path

from glove_core.console import Output

from ...steps.scoring import Scored
from .task import TASK


def score_classification(sets: list[Path], output: Output, *, scored: Scored) -> None:
    """Score vectors on text classification."""
    from .scoring import score_splits

    scored.on_each_set(TASK, sets, score_splits).save(output)


COMMANDS = [score_classification]
