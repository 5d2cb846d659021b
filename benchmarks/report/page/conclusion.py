"""The few sentences that the report opens with."""

from ..claims.judging import tally
from ..claims.verdicts import Claim, Judgement, Verdict
from ..formatting import listing, size
from ..labels import family
from ..results import Results
from ..standings import Lineup
from ..tables.task_table import task_tables

_VERBS = {
    Verdict.HOLDS: ("holds", "hold"),
    Verdict.IN_PART: ("holds in part", "hold in part"),
    Verdict.FAILS: ("fails", "fail"),
    Verdict.INCONCLUSIVE: ("is inconclusive", "are inconclusive"),
    Verdict.UNTESTED: ("is not tested at this scale", "are not tested at this scale"),
}


def conclusion(results: Results, judgements: dict[Claim, Judgement]) -> list[str]:
    lineups = [lineup for table in task_tables(results) if (lineup := Lineup(table)).means]
    if not lineups:
        return []
    methods = {family(row.run) for lineup in lineups for row in lineup.rows if row.run.corpus}
    corpus = results.corpus(results.plan.main_corpus)
    trained = f" on {size(corpus.tokens)} tokens of text" if corpus else ""
    done = {0: "scores vectors that were trained elsewhere", 1: "trains one method"}
    sentences = [f"This study {done.get(len(methods), f'compares {len(methods)} methods')}{trained}."]
    as_in_paper = all(row.run.follows_paper for lineup in lineups for row in lineup.rivals(tuned=False))
    untuned = "With the paper's settings" if as_in_paper else "Without tuning"
    for tuned, opening in (False, untuned), (True, "Once tuned"):
        if leaders := _leaders(lineups, tuned):
            sentences.append(f"{opening}, {leaders}.")
    if judgements and results.plan.findings:
        counts = tally(judgements)
        parts = [
            f"{counts[verdict]} {plural if counts[verdict] > 1 else singular}"
            for verdict, (singular, plural) in _VERBS.items()
            if counts[verdict]
        ]
        sentences.append(f"Of the paper's {len(judgements)} claims, {listing(parts)}.")
    return sentences


def _leaders(lineups: list[Lineup], tuned: bool) -> str:
    """One method leads, or two together. More that cannot be told apart are no leaders."""
    led: dict[tuple[str, ...], list[str]] = {}
    for lineup in (each for each in lineups if each.rivals(tuned)):
        rivals = lineup.rivals(tuned)
        tops = (rivals[:count] for count in (1, 2) if count < len(rivals))
        leaders = next((top for top in tops if lineup.lead(top, rivals[len(top) :])), [])
        led.setdefault(tuple(sorted(family(row.run) for row in leaders)), []).append(lineup.table.task.title)
    undecided = led.pop((), [])
    clauses = [
        f"{listing(names)} {'lead' if names[1:] else 'leads'} on {listing(on)}" for names, on in led.items()
    ]
    if undecided:
        clauses.append(f"no method clearly leads on {listing(undecided, 'or')}")
    return ", and ".join(filter(None, [", ".join(clauses[:-1]), *clauses[-1:]]))
