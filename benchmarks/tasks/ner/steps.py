"""The command of ner.smk."""

from pathlib import Path
from typing import Annotated

import typer

from glove_core.console import Output
from glove_core.machine.usage import Meter

from ...data.sources import Listing
from ...steps.scoring import Scored, file_options


def score_ner(
    sets: Annotated[list[Path], typer.Argument(help="The listing of the training set, then of any others.")],
    output: Output,
    splits: Annotated[str, typer.Option(help="What the first listing's files are, such as train,dev,test.")],
    search: bool = False,
    *,
    scored: Scored,
) -> None:
    """Train a CRF tagger with the vectors as features, and score it on named entities."""
    from .evaluation import evaluate_ner

    meter, vectors = Meter(), scored.load()
    first, *others = map(Listing.load, sets)
    files = dict(zip(splits.split(","), first.paths(), strict=True))
    scores = evaluate_ner(
        vectors,
        model=scored.described.model,
        name=first.name,
        train=files["train"],
        dev=files.get("dev"),
        test=files.get("test"),
        others={listing.name: listing.paths()[0] for listing in others},
        search=search,
        options=file_options([first, *others]),
    )
    scored.record(vectors, scores, sets, "ner", meter).save(output)


COMMANDS = [score_ner]
