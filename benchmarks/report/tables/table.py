"""A table before it has a format. All text here is plain; each format escapes it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import groupby

DataRow = Mapping[str, object]


@dataclass(frozen=True)
class Cell:
    text: str = ""
    detail: str = ""  # the small print: an interval or a rank
    winner: bool = False
    run: str | None = None  # the id of the run that was measured
    level: bool = False  # it cannot be told from the winner

    @property
    def without_spread(self) -> str:
        return self.text.partition(" ± ")[0]


@dataclass(frozen=True)
class Row:
    label: str
    cells: list[Cell]
    section: str = ""  # a heading over this row and the next ones that share it
    measured: bool = True  # False for quoted rows and coverage


@dataclass(frozen=True)
class Panel:
    title: str
    corner: str  # the heading of the rows' labels
    columns: list[str]
    rows: list[Row]
    quoted: int = 0  # how many columns, always the last ones, hold the paper's numbers

    @property
    def ours(self) -> int:
        """How many columns come before the paper's."""
        return len(self.columns) - self.quoted

    @property
    def sections(self) -> list[tuple[str, list[Row]]]:
        return [(name, list(rows)) for name, rows in groupby(self.rows, lambda row: row.section)]


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    caption: str
    panels: list[Panel] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    data: list[DataRow] = field(default_factory=list)  # the TSV form
    caveat: str | None = None
    console_notes: list[str] = field(default_factory=list)  # those notes without which it would mislead


def setting_columns(settings: DataRow, taken: Collection[str]) -> dict[str, object]:
    """The settings as columns of a TSV. One that has the name of another column gets a suffix."""
    return {f"{name}_setting" if name in taken else name: value for name, value in settings.items()}
