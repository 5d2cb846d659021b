"""The verdict on each of the paper's 22 testable claims, and claims.md and claims.tsv."""

from collections import Counter
from itertools import count
from string import ascii_lowercase

from ..escaping import markdown
from ..formatting import listing, size
from ..results import Results
from ..tables.formats import to_tsv
from . import glove, rivals
from .verdicts import Check, Claim, Judgement, Part, Verdict

METHOD = (
    "One score is ahead of another if the 95% interval of their difference is above zero and the difference "
    "is larger than the spread over seeds. Two rows of one table must also pass that table's corrected test. "
    "A claim fails if any part is reversed by the same standard. Otherwise it holds if every part does, "
    "holds in part if some do, and is inconclusive if none does. Only models with the paper's settings "
    "count. An aside is a nearby test, and decides nothing. Accuracy is on the Google analogies. "
    "Evidence reads: first vs second score, difference (interval; spread over seeds, where it was measured)."
)
NO_CLAIMS = "The study does not compare itself with the paper, so it tests none of its claims."


CLAIMS = sorted(
    (value for module in (glove, rivals) for value in vars(module).values() if isinstance(value, Claim)),
    key=lambda claim: claim.number,
)


def judge(results: Results) -> dict[Claim, Judgement]:
    if not results.plan.compare_with_paper:
        return {}
    if not results.plan.findings:
        corpus = results.corpus(results.plan.main_corpus)
        tokens = size(corpus.tokens if corpus else None)
        return dict.fromkeys(
            CLAIMS, Judgement(Verdict.UNTESTED, ["The study is too small for findings."], tokens, [])
        )
    return {claim: Check(results).decide(claim.test) for claim in CLAIMS}


def tally(judgements: dict[Claim, Judgement]) -> dict[Verdict, int]:
    counts = Counter(found.verdict for found in judgements.values())
    return {verdict: counts[verdict] for verdict in Verdict}


def waiting_note(judgements: dict[Claim, Judgement]) -> str:
    numbers = [claim.number for claim, found in judgements.items() if found.is_waiting]
    return f"Not tested only because their runs have not finished: {listing(numbers)}." if numbers else ""


def lettered(claim: Claim, found: Judgement) -> dict[str, Part]:
    """The claim's parts, named 7a, 7b and so on. A claim with a single part lists none."""
    parts = found.parts if len(found.parts) > 1 else []
    letters, numbers = iter(ascii_lowercase), count(1)
    return {f"aside {next(numbers)}" if p.is_aside else f"{claim.number}{next(letters)}": p for p in parts}


def _parts_text(claim: Claim, found: Judgement) -> list[str]:
    return [
        f"{name}: {part.statement} {part.verdict.capitalize()}. {part.why_untested}".strip()
        for name, part in lettered(claim, found).items()
    ]


def render(results: Results) -> list[bytes]:
    judgements = judge(results)
    columns = ["number", "claim", "verdict", "corpus_size", "evidence", "rule", "runs", "parts"]
    rows = [
        {"number": claim.number, "claim": claim.statement, "verdict": found.verdict.value}
        | {"corpus_size": found.size, "evidence": " ".join(found.evidence), "rule": claim.rule}
        | {"runs": " ".join(found.sources), "parts": " ".join(_parts_text(claim, found))}
        for claim, found in judgements.items()
    ]
    return [_to_markdown(results, judgements).encode(), to_tsv(rows, columns).encode()]


def _to_markdown(results: Results, judgements: dict[Claim, Judgement]) -> str:
    blocks = [f"# The paper's claims: {markdown(results.plan.title)}"]
    if results.caveat:
        blocks.append(f"**{results.caveat}**")
    if not judgements:
        return "\n\n".join([*blocks, NO_CLAIMS]) + "\n"
    counts = "; ".join(f"{verdict}: {count}" for verdict, count in tally(judgements).items() if count)
    overview = ["| No. | Claim | Verdict | Tokens |", "| --: | :-- | :-- | --: |"]
    for claim, found in judgements.items():
        overview.append(
            f"| {claim.number} | {markdown(claim.statement)} | **{found.verdict}** | {found.size} |"
        )
        for name, part in lettered(claim, found).items():
            text = markdown(f"{part.statement} {part.why_untested}".strip())
            overview.append(f"| {name} | *{text}* | {part.verdict} | |")
    summary = f"{counts.capitalize()}. {waiting_note(judgements)}".strip()
    blocks += [summary, "\n".join(overview), "## Rules and evidence", METHOD]
    for claim, found in judgements.items():
        blocks += [f"### {claim.number}. {markdown(claim.statement)}", f"Rule: {markdown(claim.rule)}"]
        blocks.append("\n".join(f"- {markdown(line)}" for line in found.evidence))
    return "\n\n".join(blocks) + "\n"
