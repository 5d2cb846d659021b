"""A table as LaTeX that needs only booktabs. It is cut to fit the page, and its type is never shrunk."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from math import ceil
from typing import NamedTuple

from ..escaping import latex
from .table import Cell, Panel, Row, Table

# In points, and in lines of 8-point type. A two-column article has at least this much room.
_PAGE_WIDTH, _PAGE_LINES = 450, 56
_WIDEST_CELL, _GAP = 115, 6
_TYPE = r"\fontsize{8}{9.5}\selectfont\setlength{\tabcolsep}{3pt}"
_CAPTION_SIZE = 1.3  # beside the table's type


class _Block(NamedTuple):
    source: list[str]
    lines: float


def to_latex(table: Table) -> str:
    """If it takes more than one float, the small print moves out of the values' way, into the last ones."""
    floats = _floats(table, table.panels, [])
    if floats[1:]:
        small_print = [small for panel in table.panels if (small := _small_print(panel)).rows]
        floats = _floats(table, list(map(_values, table.panels)), small_print)
    source = [r"% Needs \usepackage{booktabs}."]
    for blocks in floats:
        source += [r"\begin{table*}[tp]", r"\centering"]
        source += [*(line for block in blocks for line in block.source), r"\end{table*}"]
    return "\n".join(source) + "\n"


def _floats(table: Table, panels: Sequence[Panel], after_notes: Sequence[Panel]) -> list[list[_Block]]:
    """Columns that do not fit across a page go below, and rows that do not fit continue on the next."""
    name = table.title.split(": ", 1)[-1]
    caption = " ".join(filter(None, [f"{name}.", table.caveat, table.caption]))
    floats = [
        [_Block([rf"\caption{{{latex(caption)}}}"], 1 + _lines(caption, _CAPTION_SIZE) * _CAPTION_SIZE)]
    ]

    def room() -> float:
        return _PAGE_LINES - sum(block.lines for block in floats[-1])

    def turn_page() -> None:
        floats.append([_Block([rf"{_TYPE}\emph{{{latex(name)}, continued.}}\par"], 1)])

    def add(panel: Panel) -> None:
        if floats[-1][1:] and _panel_lines(panel) > room():
            turn_page()
        tops = (replace(panel, rows=panel.rows[:count]) for count in range(2, len(panel.rows) + 1))
        count = 1 + len([*takewhile(lambda top: _panel_lines(top) <= room(), tops)])
        fitting = replace(panel, rows=panel.rows[:count])
        title = [rf"{latex(panel.title)}\par\smallskip"] if panel.title else []
        floats[-1].append(
            _Block([rf"\medskip{_TYPE}", *title, *tabular(fitting), r"\par"], _panel_lines(fitting))
        )
        if panel.rows[count:]:
            add(replace(panel, rows=panel.rows[count:]))

    for panel in (narrow for whole in panels for narrow in _side_by_side(whole)):
        add(panel)
    for note in table.notes:
        if _lines(note) > room():
            turn_page()
        floats[-1].append(
            _Block([rf"\smallskip{{{_TYPE}\raggedright {latex(note)}\par}}"], _lines(note) + 0.3)
        )
    if after_notes:
        turn_page()
    for panel in (narrow for whole in after_notes for narrow in _side_by_side(whole)):
        add(panel)
    return floats


def _values(panel: Panel) -> Panel:
    def value(cell: Cell) -> Cell:
        return replace(cell, text=cell.without_spread, detail="")

    return replace(panel, rows=[replace(row, cells=list(map(value, row.cells))) for row in panel.rows])


def _small_print(panel: Panel) -> Panel:
    """What `_values` leaves out, in the rows and columns that have any."""

    def rest(cell: Cell) -> Cell:
        first, *others = _details(cell) or [""]
        spread = cell.text.removeprefix(cell.without_spread).strip()
        return Cell(first, ", ".join(filter(None, [spread, *others])))

    kept = [at for at in range(panel.ours) if any(row.cells[at].detail for row in panel.rows)]
    rows = [replace(row, cells=[rest(row.cells[at]) for at in kept]) for row in panel.rows]
    title = f"{panel.title}: intervals and counts" if panel.title else "Intervals and counts"
    shown = [row for row in rows if any(cell.text for cell in row.cells)]
    return Panel(title, panel.corner, [panel.columns[at] for at in kept], shown)


def tabular(panel: Panel, *, tight: bool = False) -> list[str]:
    """With `tight` it sets its own narrow gaps, to fit one column of a page."""

    def line(cells: Sequence[str]) -> str:
        return " & ".join(cells) + r" \\"

    width, ours = 1 + len(panel.columns), 1 + panel.ours
    columns = "@{}l" + r"@{\hspace{4pt}}r" * (width - 1) + "@{}" if tight else "l" + "r" * (width - 1)
    source = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule"]
    if panel.quoted:
        groups = {"This run": (2, ours), "Paper": (ours + 1, width)}
        spans = {name: (first, last) for name, (first, last) in groups.items() if first <= last}
        source.append(
            line(["", *(rf"\multicolumn{{{b - a + 1}}}{{c}}{{{n}}}" for n, (a, b) in spans.items())])
        )
        source.append("".join(rf"\cmidrule(lr){{{first}-{last}}}" for first, last in spans.values()))
    source.append(line([_wrapped(title) for title in (panel.corner, *panel.columns)]))
    for section, rows in panel.sections:
        source.append(r"\midrule")
        if section and not tight:
            source.append(line([rf"\multicolumn{{{width}}}{{l}}{{\emph{{{latex(section)}}}}}"]))
        for row in rows:
            source.append(line([_wrapped(row.label), *map(_marked, row.cells)]))
            for depth in range(max(len(_details(cell)) for cell in row.cells) if row.cells else 0):
                details = ["".join(_details(cell)[depth : depth + 1]) for cell in row.cells]
                source.append(
                    line(["", *(rf"\textit{{{_wrapped(text)}}}" if text else "" for text in details)])
                )
    return [*source, r"\bottomrule", r"\end{tabular}"]


def _marked(cell: Cell) -> str:
    text = _wrapped(cell.text)
    if cell.winner:
        return rf"\textbf{{{text}}}"
    return rf"\underline{{{text}}}" if cell.level else text


def _wrapped(text: str) -> str:
    if _points(text) <= _WIDEST_CELL:
        return latex(text)
    return rf"\parbox[t]{{{_WIDEST_CELL}pt}}{{\raggedright {latex(text)}\strut}}"


def _details(cell: Cell) -> list[str]:
    return cell.detail.split(", ") if cell.detail else []


def _side_by_side(panel: Panel) -> Iterator[Panel]:
    """The panel, or else its columns in groups that fit across a page. The paper's stay together."""

    def width(texts: Sequence[str]) -> float:
        return _GAP + min(max(map(_points, texts)), _WIDEST_CELL)

    room = _PAGE_WIDTH - width([panel.corner, *(row.label for row in panel.rows)])
    widths = [
        width(
            [title, *(text for row in panel.rows for text in (row.cells[at].text, *_details(row.cells[at])))]
        )
        for at, title in enumerate(panel.columns)
    ]
    groups: list[list[int]] = [[]]
    for more in [*([at] for at in range(panel.ours)), [*range(panel.ours, len(widths))]]:
        if groups[-1] and more and sum(widths[at] for at in groups[-1] + more) > room:
            groups.append([])
        groups[-1] += more
    for group in groups:
        rows = [replace(row, cells=[row.cells[at] for at in group]) for row in panel.rows]
        yield replace(
            panel,
            title=panel.title if group is groups[0] else "",
            columns=[panel.columns[at] for at in group],
            rows=[row for row in rows if len(groups) == 1 or any(cell.text for cell in row.cells)],
            quoted=sum(at >= panel.ours for at in group),
        )


def _panel_lines(panel: Panel) -> float:
    headings = 3.5 + bool(panel.title) + 1.5 * bool(panel.quoted)
    return headings + sum(0.6 + bool(name) for name, _ in panel.sections) + sum(map(_row_lines, panel.rows))


def _row_lines(row: Row) -> int:
    wrapped = (ceil(_points(text) / _WIDEST_CELL) for text in (row.label, *(cell.text for cell in row.cells)))
    return max(1, *wrapped) + max((len(_details(cell)) for cell in row.cells), default=0)


def _lines(text: str, size: float = 1) -> int:
    return ceil(_points(text) * size / _PAGE_WIDTH)


def _points(text: str) -> float:
    """About the width of a text in 8-point Computer Modern, which is wider than most."""
    return sum(2.6 if c in " .,:;iljt()-'" else 6.3 if c.isupper() or c in "mw±%" else 4.25 for c in text)
