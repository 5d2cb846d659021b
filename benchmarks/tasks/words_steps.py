"""The commands of words.smk."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glove_core.console import Output
from glove_core.errors import GloveError
from glove_core.files.output import write_text
from glove_core.machine.resources import usable_threads
from glove_core.machine.usage import Meter
from glove_core.progress import say

from ..privacy import without_paths
from ..steps.scoring import Scored, Sets, read_sets, read_words
from .registry import TASKS

if TYPE_CHECKING:
    from ..evaluation.words import Items


def score_words(
    output: Output,
    answers: Annotated[Path, typer.Option(help="Write each item's answer here.")],
    analogy: Sets = None,
    similarity: Sets = None,
    shared_with: Annotated[
        list[Path] | None, typer.Option(help="Also score the items that all these vocabularies cover.")
    ] = None,
    sensitivity: bool = False,
    threads: int | None = None,
    *,
    scored: Scored,
) -> None:
    """Score vectors on analogies and word similarity."""
    from ..evaluation.words import evaluate_words

    meter = Meter(usable_threads(threads))
    vectors, shared = scored.load(), [set(read_words(path)) for path in shared_with or []]
    assert vectors is not None
    scores = evaluate_words(
        vectors,
        {"analogy": _items("analogy", analogy), "similarity": _items("similarity", similarity)},
        model=scored.described.model,
        # Vectors that were not trained here are scored over their own words, as their makers scored them.
        with_queries=scored.with_queries if scored.queries else None,
        vocabulary=None if scored.supplied else vectors.words,
        sensitivity=sensitivity,
        common=set.intersection(*shared) if shared else None,
        threads=threads,
        answers_path=answers,
    )
    record = scored.record(vectors, scores, [*(analogy or []), *(similarity or [])], "evaluate", meter)
    record.queries = len(scored.with_queries or vectors) - len(vectors)
    record.save(output)


def export_queries(
    output: Output, analogy: Sets = None, similarity: Sets = None, keep_case: bool = False
) -> None:
    """List the words of the sets, for a method that has vectors for words that it has not seen."""
    sets = [*_items("analogy", analogy).values(), *_items("similarity", similarity).values()]
    words = {word if keep_case else word.lower() for items in sets for item in items.words for word in item}
    write_text(output, "".join(f"{word}\n" for word in sorted(words) if len(word.split()) == 1))


def score_trial(
    output: Output,
    analogy: Sets = None,
    similarity: Sets = None,
    not_analogy: Sets = None,
    not_similarity: Sets = None,
    tried: Annotated[str, typer.Option(help="Its settings as the search gave them, as JSON.")] = "{}",
    threads: int | None = None,
    *,
    scored: Scored,
) -> None:
    """Score vectors on development sets, less the items of the sets that follow --not-."""
    from ..evaluation.words import cosine_scores, without

    meter, dropped = Meter(usable_threads(threads)), {}
    given = {"analogy": (analogy, not_analogy), "similarity": (similarity, not_similarity)}
    sets: dict[str, dict[str, Items]] = {task: {} for task in given}
    for task, (development, tests) in given.items():
        held_out = _items(task, tests).values()
        for name, items in _items(task, development).items():
            sets[task][name] = kept = without(items, held_out)
            if not kept.words:
                raise GloveError(f"the test sets have every item of {name}", "Select on another set.")
            dropped[name] = len(items.words) - len(kept.words)
            say(
                f"dropped {dropped[name]:,} of the {len(items.words):,} items of {name}, which a test set has"
            )
    listings = [*(analogy or []), *(similarity or [])]
    try:
        vectors = scored.load()
    except GloveError as error:  # its training failed, or gave vectors that break the contract
        record = replace(scored, usage=None).record(None, [], listings, "evaluate", meter)
        record.failure = without_paths(error.cause)
        record.warnings.append(f"this trial has no score: {record.failure}")
    else:
        assert vectors is not None
        scores = cosine_scores(vectors, sets, model=scored.described.model, threads=threads)
        record = scored.record(vectors, scores, listings, "evaluate", meter)
    record.tried, record.dropped = json.loads(tried), dropped
    record.save(output)


def _items(task: str, sets: list[Path] | None) -> "dict[str, Items]":
    return read_sets(TASKS[task], sets)


COMMANDS = [score_words, score_trial, export_queries]
