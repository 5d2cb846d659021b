"""The commands that work on a vector file: neighbours, analogy, plot and convert."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ..files.output import protect
from ..progress import say
from ..text.own_files import VECTORS
from ..vectors import projector
from ..vectors.files import read_vectors
from ..vectors.options import FORMAT_HELP, Encoding, Limit, Member
from ..vectors.writing import VectorFormat, output_format
from .overwriting import check_replaceable

VectorFile = Annotated[
    Path,
    typer.Argument(
        metavar="VECTORS", help="A vector file in any usual format, or a released set such as glove.6B.50d."
    ),
]
ConvertedFormat = Literal[VectorFormat, "projector"]
Top = Annotated[int, typer.Option("--top", "-n", min=1, help="How many words to list.")]


def neighbours(
    path: VectorFile,
    word: str,
    top: Top = 10,
    member: Member = None,
    limit: Limit = None,
    encoding: Encoding = None,
) -> None:
    """List the words nearest to WORD, with their cosines."""
    _show(read_vectors(path, member=member, limit=limit, encoding=encoding).neighbours(_typed(word), top))


def analogy(
    path: VectorFile,
    a: str,
    b: str,
    c: str,
    top: Top = 10,
    member: Member = None,
    limit: Limit = None,
    encoding: Encoding = None,
) -> None:
    """Answer "A is to B as C is to ?", as in: man king woman."""
    vectors = read_vectors(path, member=member, limit=limit, encoding=encoding)
    _show(vectors.analogy(_typed(a), _typed(b), _typed(c), top))


def plot(
    path: VectorFile,
    words: Annotated[list[str], typer.Argument(metavar="WORD...")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .png, .pdf or .svg file.")],
    top: Annotated[int, typer.Option("--top", "-n", min=0, help="Neighbours to draw for each word.")] = 8,
    member: Member = None,
    limit: Limit = None,
    encoding: Encoding = None,
) -> None:
    """Draw some words and their neighbours."""
    from ..vectors.plotting import plot_words

    protect([path], [output])
    vectors = read_vectors(path, member=member, limit=limit, encoding=encoding)
    plot_words(vectors, [*map(_typed, words)], top, output)
    say(f"wrote {output}")


def convert(
    path: VectorFile,
    output: Annotated[Path | None, typer.Argument(metavar="[OUTPUT]", help="The file to write.")] = None,
    named_output: Annotated[Path | None, typer.Option("--output", "-o", help="The same as OUTPUT.")] = None,
    format: Annotated[
        ConvertedFormat | None, typer.Option(help=f"{FORMAT_HELP} projector writes a folder for TensorBoard.")
    ] = None,
    member: Member = None,
    limit: Limit = None,
    encoding: Encoding = None,
) -> None:
    """Write a vector file in another format."""
    target = output or named_output
    if target is None or (output and named_output):
        raise typer.BadParameter("name one file to write", param_hint="OUTPUT")
    if format == "projector":
        protect([path], [target / name for name in projector.FILES])
        vectors = read_vectors(path, member=member, limit=limit, encoding=encoding)
        projector.write_projector(vectors, target)
    else:
        format = output_format(target, format)
        protect([path], [target])
        check_replaceable(VECTORS, target)
        vectors = read_vectors(path, member=member, limit=limit, encoding=encoding)
        vectors.save(target, format)
    say(f"wrote {len(vectors):,} vectors of {vectors.dim} dimensions to {target}, in the {format} format")


def _typed(word: str) -> str:
    """An argument that the locale could not decode is taken for UTF-8."""
    return word.encode(errors="surrogateescape").decode(errors="replace")


def _show(ranked: list[tuple[str, float]]) -> None:
    for word, cosine in ranked:
        print(f"{word}\t{cosine:.4f}")
