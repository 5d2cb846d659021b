"""The commands that score vectors: evaluate and compare."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import make_dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from glove_core.errors import GloveError, warn
from glove_core.fields import spread
from glove_core.files.output import check_writable, protect
from glove_core.files.store import stored_kind
from glove_core.progress import say
from glove_core.text.tables import FileOptions
from glove_core.vectors.options import Limit, Member

from ..scores import MAIN_PROTOCOL, Score
from ..tasks.registry import TASKS
from .protocols import ProtocolName, protocol

_VECTORS_HELP = "A vector file, or a released set such as glove.6B.300d."

ProtocolOption = Annotated[
    ProtocolName, typer.Option("--protocol", help="The paper's, gensim's, or the paper's with one change.")
]
KeepCase = Annotated[bool, typer.Option("--keep-case", help="Match letter case exactly.")]
Json = Annotated[bool, typer.Option("--json", help="Print a JSON list of rows, and nothing else.")]
Threads = Annotated[
    int | None, typer.Option(min=1, help="By default, all cores. Scores do not depend on it.")
]
Columns = Annotated[
    str | None,
    typer.Option(
        help="Numbers from 1 or header names: two words and a score, four words and perhaps a category, or "
        "for NER a token and its tag."
    ),
]
Separator = Annotated[str | None, typer.Option(help="tab, comma, semicolon, space or any character.")]
Encoding = Annotated[str | None, typer.Option(help="Such as cp1251. Also of vectors that are not UTF-8.")]


_FLAGS = {name: annotation for task in TASKS.values() for name, annotation in task.flags.items()}
TaskFlags: Any = make_dataclass("TaskFlags", [(name, Any, None) for name in _FLAGS])
_FLAGS |= {"columns": Columns, "separator": Separator, "encoding": Encoding}


def _with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """`command`, with a flag for each field of its TaskFlags and of its FileOptions."""
    return spread(command, lambda field: {"annotation": _FLAGS[field.name], "default": None})


@_with_flags
def evaluate(
    source: Annotated[str, typer.Argument(metavar="VECTORS", help=_VECTORS_HELP)],
    task_flags: TaskFlags,
    protocol_name: ProtocolOption = "paper",
    sensitivity: Annotated[
        bool, typer.Option("--sensitivity", help="Also score under each alternative to the paper's protocol.")
    ] = False,
    keep_case: KeepCase = False,
    as_json: Json = False,
    answers_path: Annotated[
        Path | None, typer.Option("--answers", help="Save the answer to each item, for `compare`.")
    ] = None,
    member: Member = None,
    limit: Limit = None,
    threads: Threads = None,
    *,
    options: FileOptions,
) -> None:
    """Score vectors, with intervals and coverage. With no set named: Google's analogies and the paper's five
    similarity sets."""
    from glove_core.vectors.files import read_vectors

    from .answers import write_answers
    from .display import score_tables
    from .inputs import named_sets, read_flags, short_name
    from .words import answer_items, score_answers

    if sensitivity and protocol_name != MAIN_PROTOCOL:
        raise GloveError("--sensitivity varies the paper's protocol", "Leave out --protocol.")
    flags = vars(task_flags)
    if answers_path:
        check_writable(answers_path)
        protect([Path(name) for name in [source, *named_sets(TASKS.values(), flags)]], [answers_path])
    sets, scorers = read_flags(flags, options)
    if answers_path and not sets:
        cause = f"--answers saves no results on {_titles(scorers)}"
        raise GloveError(cause, "Add --analogy or --similarity, or leave it out.")
    model = short_name(member or source)
    vectors = read_vectors(source, member=member, limit=limit, encoding=options.encoding)

    protocols = {}
    for task in sets:
        alternatives = TASKS[task].metric.alternatives if sensitivity else ()
        protocols[task] = [
            protocol(name, task, keep_case=keep_case) for name in (protocol_name, *alternatives)
        ]
    answers = answer_items(vectors, sets, protocols, threads=threads)
    if answers_path:
        write_answers(answers, answers_path)
    scores = score_answers(answers, model, protocol_name)
    for task, scorer in scorers.items():
        scores += scorer(vectors, model)
        if baseline := TASKS[task].without_vectors:
            scores += scorer(None, baseline.lower())
    print(_json([score.row() for score in scores]) if as_json else score_tables(scores))


@_with_flags
def compare(
    first: Annotated[str, typer.Argument(metavar="A", help=f"{_VECTORS_HELP} Or saved answers.")],
    second: Annotated[str, typer.Argument(metavar="B", help="The same.")],
    task_flags: TaskFlags,
    protocol_name: ProtocolOption = "paper",
    keep_case: KeepCase = False,
    as_json: Json = False,
    members: Annotated[
        list[str] | None, typer.Option("--member", help="The file to read from each zip, in their order.")
    ] = None,
    limit: Limit = None,
    threads: Threads = None,
    *,
    options: FileOptions,
) -> None:
    """Test the differences A - B, on the items that both cover."""
    from glove_core.vectors.files import read_vectors
    from glove_core.vectors.released import find_vectors

    from .answers import KIND, read_answers
    from .comparison import compare_answers, compare_scores
    from .display import comparison_table
    from .inputs import WORD_TASKS, assign_members, read_flags, short_name
    from .words import answer_items

    sources = list(zip((first, second), assign_members((first, second), members or []), strict=True))
    saved = {source for source, _ in sources if stored_kind(Path(source)) == KIND}
    sets, scorers = read_flags(vars(task_flags), options, default=saved != {first, second})
    if scorers and saved:
        raise GloveError(f"saved answers hold no results on {_titles(scorers)}", "Give the vectors.")
    protocols = {task.name: [protocol(protocol_name, task.name, keep_case=keep_case)] for task in WORD_TASKS}
    a, b = (short_name(member or source) for source, member in sources)
    models = (first, second) if a == b else (a, b)

    answers = []
    scores: list[list[Score]] = []
    # Both are found first, so that a mistyped B is reported before A's minutes of work.
    files = [find_vectors(source, member) for source, member in sources]
    for source, (path, member), model in zip((first, second), files, models, strict=True):
        if source in saved:
            stored = [one for one in read_answers(path) if one.protocol in protocols[one.task]]
            answers.append([one for one in stored if not sets or one.dataset in sets.get(one.task, ())])
            scores.append([])
        else:
            vectors = read_vectors(path, member=member, limit=limit, encoding=options.encoding)
            answers.append(answer_items(vectors, sets, protocols, threads=threads))
            scores.append([score for scorer in scorers.values() for score in scorer(vectors, model)])
    rows = [*compare_answers(answers[0], answers[1], models), *compare_scores(scores[0], scores[1])]
    if not rows:
        cause = f"the two have no set in common under the protocol {protocol_name}"
        raise GloveError(
            cause, "Give the vectors, or the sets and protocol that the answers were saved with."
        )
    if left_out := {one.dataset for of_model in answers for one in of_model} - {row.dataset for row in rows}:
        warn(f"left out {', '.join(sorted(left_out))}, which only one of the two has answered")
    print(_json([row.model_dump() for row in rows]) if as_json else comparison_table(rows))
    if protocol_name == MAIN_PROTOCOL and any(row.task == "similarity" for row in rows):
        say("The paper's similarity depends on each model's axes. Compare methods by --protocol cosine.")


def _titles(tasks: Iterable[str]) -> str:
    return " or ".join(TASKS[task].title for task in tasks)


def _json(rows: Sequence[dict[str, object]]) -> str:
    return json.dumps(rows, indent=1, ensure_ascii=False, allow_nan=False)
