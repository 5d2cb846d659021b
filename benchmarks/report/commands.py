"""`glove-bench report` and `glove-bench publish`."""

from pathlib import Path
from typing import Annotated

import typer

from glove_core.progress import say

from .artifacts import ARTIFACTS


def report(
    results: Annotated[Path, typer.Argument(help="A study's results folder, such as results/demo.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write in.")],
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAMES", help=f"Write only these: {', '.join(ARTIFACTS)}, or an experiment."),
    ] = None,
    rows: Annotated[
        list[str] | None,
        typer.Option(metavar="MODELS", help="Write the tasks' tables with these rows, such as glove,sg."),
    ] = None,
    sets: Annotated[
        list[str] | None,
        typer.Option(metavar="NAMES", help="Write one bare table of these sets, such as google,ws353."),
    ] = None,
    bare: Annotated[
        bool,
        typer.Option("--bare", help="Write the tasks' tables as LaTeX tabulars of the measured values."),
    ] = False,
) -> None:
    """Build tables, figures, claims and report.html from a study's stored results, finished or not."""
    if rows or sets or bare:
        from .tables.excerpts import write_excerpts

        write_excerpts(results, output, _names(rows), _names(only), _names(sets), bare)
    else:
        from .build import build

        build(results, output, _names(only))
    say(f"Wrote {output if only or rows or sets or bare else output / 'report.html'}")


def publish(
    study: Annotated[str, typer.Argument(help="The study's name under results/, or its results folder.")],
) -> None:
    """Add a study's finished records to results/published/STUDY, and rebuild everything there."""
    from . import publishing

    source = Path(study) if (Path(study) / "plan.json").is_file() else Path("results") / Path(study).name
    source = source if source.name.strip(".") else source.resolve()
    target = source.parent / "published" / source.name
    published, planned = publishing.publish(source, target)
    typer.echo(f"{target} holds {published} of the study's {planned} evaluations.", err=True)


def _names(options: list[str] | None) -> list[str]:
    return [name.strip() for option in options or [] for name in option.split(",") if name.strip()]
