"""A table as Markdown, LaTeX, TSV or console text."""

import csv
import io
import textwrap
from collections.abc import Sequence

from ...console_tables import plain_table
from ..escaping import markdown, one_line, spreadsheet
from .latex import to_latex
from .table import Cell, DataRow, Panel, Table


def table_files(table: Table) -> list[bytes]:
    data = table.data or [{"note": table.caption}]
    return [text.encode() for text in (to_markdown(table), to_latex(table), to_tsv(data))]


def to_tsv(rows: Sequence[DataRow], columns: Sequence[str] | None = None) -> str:
    columns = columns or list(dict.fromkeys(name for row in rows for name in row))
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(map(spreadsheet, columns))
    writer.writerows([_field(row.get(name)) for name in columns] for row in rows)
    return text.getvalue()


def _field(value: object) -> object:
    if isinstance(value, float):
        # Rounded, so that the last bits of one machine's arithmetic do not reach the file.
        return float(f"{value:.6g}") if abs(value) < 1e6 else round(value, 0)
    return spreadsheet(value) if isinstance(value, str) else value


def to_markdown(table: Table) -> str:
    blocks = [f"## {markdown(table.title)}"]
    if table.caveat:
        blocks.append(f"**{markdown(table.caveat)}**")
    blocks.append(markdown(table.caption))
    for panel in table.panels:
        if panel.title:
            blocks.append(f"### {markdown(panel.title)}")
        quoted = [f"Paper {title}" for title in panel.columns[panel.ours :]]
        headings = [panel.corner, *panel.columns[: panel.ours], *quoted]
        lines = [[markdown(heading) for heading in headings], [":--", *["--:"] * len(panel.columns)]]
        for section, rows in panel.sections:
            if section:
                lines.append([f"*{markdown(section)}*", *[""] * len(panel.columns)])
            lines += [[markdown(row.label), *map(_markdown_cell, row.cells)] for row in rows]
        blocks.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
    if table.notes:
        blocks.append("\n".join(f"- {markdown(note)}" for note in table.notes))
    return "\n\n".join(blocks) + "\n"


def _markdown_cell(cell: Cell) -> str:
    mark = "**" if cell.winner else "*" if cell.level else ""
    text = f"{mark}{markdown(cell.text)}{mark}"
    return f"{text} <sub>{markdown(cell.detail)}</sub>" if cell.detail else text


def to_console(table: Table) -> str:
    """The measured rows beside the paper's, without the small print."""
    blocks = [table.title] if table.panels else [table.title, textwrap.fill(one_line(table.caption), 100)]
    for panel in table.panels:
        if panel.title:
            blocks.append(one_line(panel.title))
        blocks.append(textwrap.indent(_console_panel(panel), "  "))
    if any(cell.winner for panel in table.panels for row in panel.rows for cell in row.cells):
        blocks.append("  * the best, ~ cannot be told from it")
    return "\n".join(blocks + [f"  {one_line(note)}" for note in table.console_notes])


def _console_panel(panel: Panel) -> str:
    header = [panel.corner, *panel.columns]
    rows = [
        [row.label, *(("*" if cell.winner else "~" if cell.level else "") + cell.text for cell in row.cells)]
        for row in panel.rows
        if any(cell.text for cell in row.cells[: panel.ours])
    ]
    if panel.quoted:
        header.insert(-panel.quoted, "Paper:")
        for row in rows:
            row.insert(-panel.quoted, "|")
    return plain_table([*map(one_line, header)], ([*map(one_line, row)] for row in rows))
