"""Building artifacts from a results folder. Each one's modules are imported only when it is made."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from glove_core.errors import GloveError
from glove_core.files.output import atomic_file

from .artifacts import artifacts, asked_for, shown_tasks
from .results import Results
from .tables.formats import table_files, to_console
from .tables.table import Table
from .warnings import warning_lines


def build(results: Path, output: Path, only: Sequence[str] | None = None) -> None:
    """Write the artifacts named in `only`, or all that the study asks for, from its plan and records."""
    stored = Results.load(results)
    known = artifacts(stored.plan)
    for name in only or ():
        if name not in known:
            raise GloveError(f"there is no artifact called {name!r}", f"Choose from {', '.join(known)}.")
    files: dict[str, bytes] = {}
    for name in only or asked_for(stored.plan):
        files |= render(name, stored)
    write_files(output, files)


def summary(results: Path) -> str:
    """Table 1, the tasks' tables and the jobs' warnings, as plain text for a console."""
    stored = Results.load(results)
    names = ["table1", *(task.table for task in shown_tasks(stored.plan))]
    tables = [to_console(make(name, stored)) for name in names]
    warnings = "\n".join(f"warning: {line}" for line in warning_lines(stored))
    return "\n\n".join(filter(None, [stored.caveat, *tables, warnings]))


@cache  # the page shows the same tables and figures again
def make(name: str, results: Results) -> Any:
    """The artifact's Table, Chart or Sweep, or else the bytes of its files."""
    artifact = artifacts(results.plan)[name]
    return resolve_name(f"{__package__}.{artifact.maker}")(results, *artifact.arguments)


def render(name: str, results: Results) -> dict[str, bytes]:
    made = make(name, results)
    if not isinstance(made, list):
        made = table_files(made) if isinstance(made, Table) else made.files()
    return dict(zip(artifacts(results.plan)[name].files, made, strict=True))


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for relative, content in files.items():
        with atomic_file(folder / relative) as file:
            file.write(content)
