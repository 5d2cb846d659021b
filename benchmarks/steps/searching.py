"""The commands of a search's checkpoints."""

from pathlib import Path
from typing import Annotated

import typer

from glove_core.console import Output
from glove_core.progress import say

from ..records import Choice, Fingerprint, Proposals, RunRecord
from ..search.objective import ranked
from .provenance import FingerprintJson


def propose_trials(
    output: Output,
    question: Annotated[str, typer.Option(help="The model and its space, as JSON.")],
    count: Annotated[int, typer.Option()],
    earlier: Annotated[list[Path] | None, typer.Argument()] = None,
) -> None:
    """Propose the settings of a round of trials, from the earlier trials' scores."""
    from ..search.proposing import Question, propose

    trials = [RunRecord.load(path) for path in earlier or []]
    Proposals(settings=propose(Question.model_validate_json(question), trials, count)).save(output)


def choose_trial(
    trials: list[Path],
    output: Output,
    fingerprint: FingerprintJson,
    skipped: Annotated[int, typer.Option(help="The number of trials that came before these.")] = 0,
) -> None:
    """Name the trial with the best score on the development sets."""
    records = [RunRecord.load(path) for path in trials]
    best = ranked(records)[0]
    choice = Choice(
        trial=skipped + best + 1,
        settings=records[best].tried,
        fingerprint=Fingerprint.model_validate_json(fingerprint),
    )
    say(f"trial {choice.trial} of {skipped + len(trials)} wins")
    choice.save(output)
