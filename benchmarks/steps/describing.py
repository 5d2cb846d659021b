"""A corpus's record: its sizes, and for the main corpus the data of Table 1 and of the power law."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glove_core.console import Output
from glove_core.settings import CountSettings, Machine

from ..records import CorpusRecord, Fingerprint, Ratios
from .provenance import FingerprintJson, provenance, read_usage, total, warnings_of

if TYPE_CHECKING:
    from glove_core.counts import Counts

_GROWTH_FRACTIONS = (1 / 64, 1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2)
_RANKS = 80
_BIN_SHIFT = 16  # float32 values that agree above these bits share a bin, within 1% of each other

Usages = Annotated[list[Path] | None, typer.Option(help="What one of that stage's jobs took.")]


def describe_corpus(
    tokens: Path,
    counts: Path,
    listings: list[Path],
    output: Output,
    name: Annotated[str, typer.Option()],
    fingerprint: FingerprintJson,
    encoding_usage: Usages = None,
    counting_usage: Usages = None,
    targets: Annotated[tuple[str, str] | None, typer.Option(help="Table 1's two words.")] = None,
    probe: Annotated[list[str] | None, typer.Option(help="A column of Table 1.")] = None,
    *,
    machine: Machine,
) -> None:
    """Write a corpus's record. With --targets it also holds Table 1 and the shape of the counts."""
    from glove_core.counts import Counts
    from glove_core.tokens import Tokens

    text, cells = Tokens(tokens), Counts(counts)
    encoding, counting = (
        [read_usage(path) for path in paths or []] for paths in (encoding_usage, counting_usage)
    )
    record = CorpusRecord(
        fingerprint=Fingerprint.model_validate_json(fingerprint),
        name=name,
        tokens=text.total,
        vocabulary=len(text.vocabulary),
        window=cells.window or 0,
        nonzeros=cells.nonzeros,
        total_count=cells.total,
        short=text.short,
        stages=total("encode", encoding) + total("count", counting),
        provenance=provenance(listings),
    )
    if targets:
        from glove_core.count.counting import count_nonzeros

        record.ratios = _ratios(cells, targets, probe or [])
        record.rank_counts = _rank_counts(cells)
        counting_settings = CountSettings(cells.window or CountSettings.window)
        growth = [count_nonzeros(text, part, counting_settings, machine) for part in _GROWTH_FRACTIONS]
        record.growth = [*filter(all, growth), (text.total, cells.nonzeros)]
    record.warnings = warnings_of(encoding + counting)
    record.save(output)


def _ratios(counts: "Counts", targets: tuple[str, str], probes: list[str]) -> Ratios:
    ids = {word: id for id, word in enumerate(counts.vocabulary.words)}

    def spelt(word: str) -> str:
        return word if word in ids else word.lower()

    rows = [counts.row(word) if word in ids else None for word in map(spelt, targets)]
    columns = [ids.get(spelt(probe)) for probe in probes]
    return Ratios(
        targets=targets,
        probes=probes,
        cells=[[None if row is None or id is None else float(row[id]) for id in columns] for row in rows],
        row_sums=[None if row is None else float(row.sum(dtype="float64")) for row in rows],
    )


def _rank_counts(counts: "Counts") -> list[tuple[int, float]]:
    """The value of X at log-spaced ranks, from a histogram, since the cells may be too many to sort."""
    import numpy as np

    bins = 1 << (31 - _BIN_SHIFT)
    cells, sums = np.zeros(bins, np.int64), np.zeros(bins)
    for _, block in counts.row_blocks():
        places = block.data.astype(np.float32).view(np.int32) >> _BIN_SHIFT
        cells += np.bincount(places, minlength=bins)
        sums += np.bincount(places, block.data, minlength=bins)
    cells, sums = cells[::-1], sums[::-1]
    ranks = np.unique(np.geomspace(1, counts.nonzeros, _RANKS).round().astype(np.int64))
    places = np.searchsorted(np.cumsum(cells), ranks)
    return list(zip(ranks.tolist(), (sums[places] / cells[places]).tolist(), strict=True))
