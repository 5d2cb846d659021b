"""Rows of text, laid out in columns for a console."""

import io
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_NEVER_WRAPS = 10**6  # columns of the console


def plain_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], *, left: int = 1, markdown: bool = False
) -> str:
    """The first `left` columns are aligned left, and the others right. No cell is styled, wrapped or cut."""
    table = Table(box=box.MARKDOWN if markdown else None, pad_edge=markdown)
    for place, title in enumerate(header):
        table.add_column(Text(title), justify="left" if place < left else "right")
    for row in rows:
        table.add_row(*map(Text, row))
    text = io.StringIO()
    Console(file=text, width=_NEVER_WRAPS, height=1, color_system=None, force_jupyter=False).print(table)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines()).strip("\n")
