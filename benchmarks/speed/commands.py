"""`glove-bench speed`."""

import json
from pathlib import Path
from typing import Annotated

import typer


def speed(
    corpus: Annotated[Path, typer.Argument(help="A plain text file, with tokens between spaces.")],
    stanford: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="A build of stanfordnlp/GloVe. Repeat it for several."),
    ] = None,
    threads: Annotated[int | None, typer.Option(help="Cores to use.", show_default="all")] = None,
    min_count: int = 5,
    window: int = 10,
    x_max: float = 10,
    dim: int = 50,
    iterations: int = 15,
    wide_dim: Annotated[
        int, typer.Option(min=0, help="Also time iterations at this dimension; 0 for none.")
    ] = 300,
    wide_iterations: Annotated[int, typer.Option(min=1, help="How many of those.")] = 1,
    race: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Run sg, sg300 or cbow against gensim, or the preset fast or best against the usual "
            "settings, in place of the stages. Repeat it, or give all.",
        ),
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, help="How often each race is run.")] = 3,
    earlier: Annotated[
        Path | None,
        typer.Option(metavar="GLOVE", help="Another release's glove command, to run the usual settings."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Time this project beside Stanford's programs or gensim, on one corpus. Use an idle machine."""
    from glove_core.errors import GloveError
    from glove_core.machine.resources import usable_threads
    from glove_core.machine.usage import processor_name

    from .benchmark import run_benchmark
    from .contenders import Setup
    from .races import RACES, race_figures, race_table, run_races

    wide_dim = 0 if wide_dim == dim else wide_dim
    setup = Setup(
        corpus.resolve(),
        min_count,
        window,
        x_max,
        dim,
        iterations,
        wide_dim,
        wide_iterations,
        usable_threads(threads),
    )
    if not setup.corpus.is_file():
        raise GloveError("no such file", "Name one plain text file.", path=corpus)
    if not race:
        results = run_benchmark(setup, stanford or [])
        return print(results.to_json() if as_json else results.to_markdown())
    if stanford or not {*race} <= {*RACES, "all"}:
        raise GloveError(f"--race takes {', '.join(RACES)} or all, and no --stanford")
    races = run_races(setup, RACES if "all" in race else race, seeds, earlier)
    heading = f"{corpus.name}, {setup.threads} threads, {processor_name()}, the mean of {seeds} seeds"
    print(json.dumps(race_figures(races), indent=2) if as_json else f"{heading}\n\n{race_table(races)}")
