"""Table 1: co-occurrence probabilities of two target words with some probe words, and their ratios."""

from ...records import Ratios
from .. import paper
from ..captions import describe_corpus
from ..formatting import listing
from ..ratios import Interval, probability, ratio, show
from ..results import Results
from .table import Cell, DataRow, Panel, Row, Table

_TITLE = "Table 1: Co-occurrence probabilities and their ratios"


def table(results: Results) -> Table:
    corpus = results.corpus(results.plan.main_corpus)
    if corpus is None or corpus.ratios is None:
        return Table(
            "table1", _TITLE, "The study names no words for it." if corpus else results.why_no_corpus()
        )
    ratios = corpus.ratios
    first, second = ratios.targets
    probes = range(len(ratios.probes))
    quantities = {
        f"P(k|{first})": [probability(ratios, 0, probe) for probe in probes],
        f"P(k|{second})": [probability(ratios, 1, probe) for probe in probes],
        f"P(k|{first})/P(k|{second})": [ratio(ratios, probe) for probe in probes],
    }
    quoting = results.plan.compare_with_paper and ratios.targets == ("ice", "steam")
    printed = paper.table1()
    quoted = list(printed[0])[1:] if quoting else []

    rows: list[Row] = []
    data: list[DataRow] = []
    for (label, estimates), theirs in zip(quantities.items(), printed, strict=False):
        cells = [_cell(estimate, f"corpus-{corpus.name}") for estimate in estimates]
        rows.append(Row(label, [*cells, *(Cell(theirs[word]) for word in quoted)]))
        for word, estimate in zip(ratios.probes, estimates, strict=True):
            values = estimate._asdict() if estimate else dict.fromkeys(Interval._fields)
            beside = {"paper": theirs[word] if word in quoted else None} if quoting else {}
            data.append({"quantity": label, "k": word, **values, "tokens": corpus.tokens, **beside})
    for target, counts in zip(ratios.targets, ratios.cells, strict=True):
        cells = [Cell("n/a" if count is None else f"{count:,.1f}") for count in counts]
        rows.append(Row(f"X({target}, k)", cells + [Cell()] * len(quoted), "Weighted counts", measured=False))

    columns = [f"k = {word}" for word in ratios.probes] + quoted
    caption = (
        f"How often each word k occurs near {first} and near {second} in "
        f"{describe_corpus(results, corpus.name)}, window {corpus.window}. Small figures are approximate 95% "
        "intervals, which treat the weighted counts as counts of independent events."
    )
    notes = _missing(ratios)
    if quoting:
        notes.append("The paper's corpus has 6B tokens.")
    elif results.plan.compare_with_paper:
        notes.append("The paper's table is for ice and steam, so its numbers are left out.")
    panel = Panel("", "Quantity", columns, rows, len(quoted))
    return Table("table1", _TITLE, caption, [panel], notes, data, results.caveat)


def _cell(estimate: Interval | None, source: str) -> Cell:
    if estimate is None:
        return Cell("n/a")
    return Cell(show(estimate.value), f"{show(estimate.low)} to {show(estimate.high)}", run=source)


def _missing(ratios: Ratios) -> list[str]:
    unknown = [word for word, total in zip(ratios.targets, ratios.row_sums, strict=True) if total is None]
    counts = dict(zip(ratios.probes, zip(*ratios.cells, strict=True), strict=True))
    if len(unknown) < 2:
        unknown += [word for word, pair in counts.items() if pair == (None, None)]
    unseen = [word for word, pair in counts.items() if pair == (0, 0)]
    reasons = {"not in the vocabulary": unknown, "never seen near either target": unseen}
    return [f"n/a for {listing(words)}: {reason}." for reason, words in reasons.items() if words]
