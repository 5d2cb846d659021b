"""The options that name files. Those that shape the model are in settings.py."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from ..fields import Settings, setting
from ..settings import VectorKind
from ..vectors.writing import VectorFormat

Corpora = Annotated[
    list[str],
    typer.Argument(metavar="CORPUS", help="Files, folders or globs, packed or not; - is standard input."),
]
VectorOutput = Annotated[
    Path,
    typer.Option(
        "--output",
        "-o",
        help="The vectors: GloVe text, or by suffix word2vec (.vec, .bin), a table (.csv, .tsv) or native "
        "(.glove); - is stdout.",
    ),
]


@dataclass(frozen=True)
class TrainingFiles(Settings):
    vectors: VectorKind | None = setting(
        None, "Write W + W~, W, W~, or all of w, b, w~ and b~ in a row.", unset="sum, or word for sg and cbow"
    )
    output_format: VectorFormat | None = setting(None, "The vectors' format.", unset="by suffix")
    save_context: Path | None = setting(None, "Also write W~ here.")
    report: Path | None = setting(None, "Write sizes, costs, times and settings here, as JSON.")
    checkpoint: Path | None = setting(
        None, "Save progress here, and resume from it.", unset="beside the output, until the end"
    )
    checkpoint_seconds: float = setting(600, "Time between checkpoints.", least=0)
    snapshot: list[int] | None = setting(
        None, "Also write the vectors after this iteration: 7 gives v.007.txt beside v.txt. Repeatable."
    )
