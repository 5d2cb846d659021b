"""A table as Markdown, LaTeX, TSV or console text."""

import csv
import io
import textwrap
from collections.abc import Sequence

from ...console_tables import plain_table
from ..escaping import latex, markdown, one_line, spreadsheet
from .table import Cell, DataRow, Panel, Row, Table

_SHRINK_TO_FIT = (
    r"\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi\usebox0"
)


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
    text = f"**{markdown(cell.text)}**" if cell.winner else markdown(cell.text)
    return f"{text} <sub>{markdown(cell.detail)}</sub>" if cell.detail else text


def to_latex(table: Table) -> str:
    """A float for each panel."""
    lines = [r"% Needs \usepackage{booktabs}. With graphicx too, a wide table shrinks to fit."]
    caption = " ".join(filter(None, [table.title.split(": ", 1)[-1] + ".", table.caveat, table.caption]))
    panels: Sequence[Panel | None] = table.panels or [None]
    for panel in panels:
        lines += [r"\begin{table*}[tp]", r"\centering"]
        if panel is panels[0]:
            lines += [rf"\caption{{{latex(caption)}}}", r"\smallskip"]
        lines.append(r"\scriptsize\setlength{\tabcolsep}{3pt}")
        if panel:
            if panel.title:
                lines.append(rf"{latex(panel.title)}\par\smallskip")
            lines += [r"\sbox0{%", *_tabular(panel), "}", _SHRINK_TO_FIT]
        if panel is panels[-1] and table.notes:
            lines += [r"\par\smallskip\raggedright", *(rf"{latex(note)}\par" for note in table.notes)]
        lines.append(r"\end{table*}")
    return "\n".join(lines) + "\n"


def to_bare_tabular(panel: Panel) -> str:
    """The measured values alone: no float, caption, intervals, coverage or numbers of the paper."""
    rows = [
        Row(row.label, [Cell(cell.text, winner=cell.winner) for cell in row.cells[: panel.ours]])
        for row in panel.rows
        if row.measured
    ]
    return "\n".join(_tabular(Panel("", panel.corner, panel.columns[: panel.ours], rows))) + "\n"


def _tabular(panel: Panel) -> list[str]:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(cells) + r" \\"

    width, ours = 1 + len(panel.columns), 1 + panel.ours
    lines = [rf"\begin{{tabular}}{{l{'r' * len(panel.columns)}}}", r"\toprule"]
    if panel.quoted:
        groups = [
            rf"\multicolumn{{{ours - 1}}}{{c}}{{This run}}",
            rf"\multicolumn{{{panel.quoted}}}{{c}}{{Paper}}",
        ]
        lines += [line(["", *groups]), rf"\cmidrule(lr){{2-{ours}}}\cmidrule(lr){{{ours + 1}-{width}}}"]
    lines.append(line([latex(title) for title in (panel.corner, *panel.columns)]))
    for section, rows in panel.sections:
        lines.append(r"\midrule")
        if section:
            lines.append(line([rf"\multicolumn{{{width}}}{{l}}{{\emph{{{latex(section)}}}}}"]))
        for row in rows:
            texts = [rf"\textbf{{{latex(c.text)}}}" if c.winner else latex(c.text) for c in row.cells]
            lines.append(line([latex(row.label), *texts]))
            if any(cell.detail for cell in row.cells):
                details = [rf"{{\tiny {latex(c.detail)}}}" if c.detail else "" for c in row.cells]
                lines[-1] += "[-2pt]"
                lines.append(line(["", *details]) + "[2pt]")
    return [*lines, r"\bottomrule", r"\end{tabular}"]


def to_console(table: Table) -> str:
    """The measured rows beside the paper's, without the small print."""
    blocks = [table.title] if table.panels else [table.title, textwrap.fill(one_line(table.caption), 100)]
    for panel in table.panels:
        if panel.title:
            blocks.append(one_line(panel.title))
        blocks.append(textwrap.indent(_console_panel(panel), "  "))
    if any(cell.winner for panel in table.panels for row in panel.rows for cell in row.cells):
        blocks.append("  * the best, and all that cannot be told from it")
    return "\n".join(blocks + [f"  {one_line(note)}" for note in table.console_notes])


def _console_panel(panel: Panel) -> str:
    header = [panel.corner, *panel.columns]
    rows = [
        [row.label, *(f"*{cell.text}" if cell.winner else cell.text for cell in row.cells)]
        for row in panel.rows
        if any(cell.text for cell in row.cells[: panel.ours])
    ]
    if panel.quoted:
        header.insert(-panel.quoted, "Paper:")
        for row in rows:
            row.insert(-panel.quoted, "|")
    return plain_table([*map(one_line, header)], ([*map(one_line, row)] for row in rows))
