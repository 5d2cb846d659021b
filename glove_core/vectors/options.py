"""The options of every command that reads or writes a vector file."""

from typing import Annotated

import typer

from .writing import VectorFormat

Member = Annotated[str | None, typer.Option(help="The file to read from a zip that holds several.")]
Limit = Annotated[int | None, typer.Option(min=1, help="Read only this many words from the top of the file.")]
Encoding = Annotated[str | None, typer.Option(help="Of words that are not UTF-8.", show_default="detected")]
FORMAT_HELP = (
    "By default from the suffix: .glove is native, .bin word2vec binary, .vec or .w2v word2vec text, .csv or "
    ".tsv a table, and .txt GloVe text. A further .gz compresses."
)
Format = Annotated[VectorFormat | None, typer.Option(help=FORMAT_HELP)]
