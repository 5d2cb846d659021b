"""The command of sentences.smk."""

from pathlib import Path

from glove_core.console import Output

from ...steps.scoring import Scored
from .task import TASK


def score_sentences(sets: list[Path], output: Output, *, scored: Scored) -> None:
    """Score vectors on sentence similarity."""
    from .scoring import score_pairs

    scored.on_each_set(TASK, sets, score_pairs).save(output)


COMMANDS = [score_sentences]
