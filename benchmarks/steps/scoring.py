"""The steps that score one set of vectors and write its record."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glove_core.console import Output
from glove_core.errors import GloveError
from glove_core.fields import setting
from glove_core.machine.resources import usable_threads
from glove_core.machine.usage import Meter
from glove_core.progress import say
from glove_core.text.tables import FileOptions

from ..data.encodings import stated_encoding
from ..data.sources import Listing, on_disk
from ..records import Run, RunRecord
from ..scores import Score
from ..selection import choose
from .provenance import provenance, read_usage, total

if TYPE_CHECKING:
    from glove_core import Vectors

    from ..evaluation.sets import Items

RunJson = Annotated[str, typer.Option(help="What the record says of the model, as JSON.")]
Sets = Annotated[list[str] | None, typer.Option(metavar="NAME=LISTING", help="A test set. Repeatable.")]


@dataclass(frozen=True)
class Scored:
    """The vectors to score: trained ones, supplied ones, or none."""

    vectors: list[Path] | None = setting(None, "Trained vectors. Several files are added up.")
    vocabulary: Path | None = setting(None, "The words that trained vectors must have.")
    effort: Path | None = setting(None, "What their training took.")
    supplied: Path | None = setting(None, "The listing of vectors that were not trained here.")
    member: str | None = setting(None, "Their file within an archive.")

    def load(self, run: Run) -> "Vectors | None":
        from glove_baselines.contract import check_vectors
        from glove_core import Vectors, read_vectors

        if self.supplied:
            return read_vectors(Listing.load(self.supplied).paths()[0], member=self.member)
        if not (self.vectors and self.vocabulary and run.dim):
            return None
        vectors = read_vectors(self.vectors[0])
        for path in self.vectors[1:]:
            vectors = Vectors(vectors.words, vectors.matrix + read_vectors(path).matrix)
        return check_vectors(vectors, _words(self.vocabulary), run.dim, path=self.vectors[0])


def score_words(
    output: Output,
    run: RunJson,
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

    meter, model = Meter(usable_threads(threads)), Run.model_validate_json(run)
    vectors, shared = scored.load(model), [set(_words(path)) for path in shared_with or []]
    assert vectors is not None
    scores = evaluate_words(
        vectors,
        model=model.model,
        analogy=_items("analogy", analogy),
        similarity=_items("similarity", similarity),
        # Vectors that were not trained here are scored over their own words, as their makers scored them.
        vocabulary=None if scored.supplied else vectors.words,
        sensitivity=sensitivity,
        common=set.intersection(*shared) if shared else None,
        threads=threads,
        answers_path=answers,
    )
    record = _record(model, scored, vectors, scores, [*(analogy or []), *(similarity or [])])
    record.stages += total("evaluate", [meter.read()])
    record.save(output)


def score_trial(
    output: Output,
    run: RunJson,
    analogy: Sets = None,
    similarity: Sets = None,
    not_analogy: Sets = None,
    not_similarity: Sets = None,
    threads: int | None = None,
    *,
    scored: Scored,
) -> None:
    """Score vectors on development sets, less the items of the sets that follow --not-."""
    from ..evaluation.protocols import protocol
    from ..evaluation.sets import without
    from ..evaluation.words import answer_items

    model, dropped = Run.model_validate_json(run), {}
    given: dict[str, list[str] | None] = {"analogy": analogy, "similarity": similarity}
    sets: dict[str, dict[str, Items]] = {task: {} for task in given}
    for (task, named), tests in zip(given.items(), (not_analogy, not_similarity), strict=True):
        held_out = _items(task, tests).values()
        for name, items in _items(task, named).items():
            sets[task][name] = kept = without(items, held_out)
            if not kept.words:
                raise GloveError(f"the test sets have every item of {name}", "Select on another set.")
            dropped[name] = len(items.words) - len(kept.words)
            say(
                f"dropped {dropped[name]:,} of the {len(items.words):,} items of {name}, which a test set has"
            )
    vectors = scored.load(model)
    assert vectors is not None
    answers = answer_items(
        vectors, sets, {task: [protocol("cosine", task)] for task in sets}, threads=threads
    )
    scores = [score for one in answers for score in one.scores(model.model, subsets=["all"], paired=False)]
    record = _record(model, scored, vectors, scores, [*(analogy or []), *(similarity or [])])
    record.dropped = dropped
    record.save(output)


def choose_trial(trials: list[Path], output: Output) -> None:
    """Name the trial with the best mean score on the development sets."""
    choice = choose([RunRecord.load(path) for path in trials])
    say(f"trial {choice.trial} of {len(trials)} wins")
    choice.save(output)


def score_ner(
    output: Output,
    run: RunJson,
    data: Annotated[str, typer.Option(metavar="NAME=LISTING", help="The training set and its other splits.")],
    splits: Annotated[str, typer.Option(help="What the listed files are, such as train,dev,test.")],
    other: Sets = None,
    search: bool = False,
    *,
    scored: Scored,
) -> None:
    """Train a CRF tagger with the vectors as features, and score it on named entities."""
    from ..tasks.ner.evaluation import evaluate_ner

    meter, model = Meter(), Run.model_validate_json(run)
    vectors, [(name, listing)] = scored.load(model), _listings([data]).items()
    files = dict(zip(splits.split(","), Listing.load(listing).paths(), strict=True))
    scores = evaluate_ner(
        vectors,
        model=model.model,
        name=name,
        train=files["train"],
        dev=files.get("dev"),
        test=files.get("test"),
        others=_files(other),
        search=search,
        options=_options([data, *(other or [])]),
    )
    record = _record(model, scored, vectors, scores, [data, *(other or [])])
    record.stages += total("ner", [meter.read()])
    record.save(output)


def _listings(sets: list[str] | None) -> dict[str, Path]:
    return {name: Path(path) for name, _, path in (word.rpartition("=") for word in sets or [])}


def _items(task: str, sets: list[str] | None) -> "dict[str, Items]":
    from ..evaluation.sets import read_set

    options = _options(sets)
    files = {name: Listing.load(listing).paths() for name, listing in _listings(sets).items()}
    return {name: read_set(task, paths, options[paths[0]]) for name, paths in files.items()}


def _options(sets: list[str] | None) -> dict[Path, FileOptions]:
    origins = (origin for listing in _listings(sets).values() for origin in Listing.load(listing).origins)
    return {on_disk(origin): FileOptions(encoding=stated_encoding(origin)) for origin in origins}


def _files(sets: list[str] | None) -> dict[str, Path]:
    return {name: Listing.load(listing).paths()[0] for name, listing in _listings(sets).items()}


def _words(vocabulary: Path) -> list[str]:
    from glove_core.text.vocabulary_files import read_vocabulary

    return read_vocabulary(vocabulary, verbatim=True).words


def _record(
    run: Run, scored: Scored, vectors: "Vectors | None", scores: list[Score], sets: list[str]
) -> RunRecord:
    for score in scores:
        say(score.model_dump_json(exclude_none=True))
    effort = read_usage(scored.effort) if scored.effort else {}
    listings = [path for word in sets for path in _listings([word]).values()]
    return RunRecord(
        run=run if vectors is None else run.model_copy(update={"dim": vectors.dim}),
        scores=scores,
        vocabulary=None if vectors is None else len(vectors),
        passes=effort.get("passes") or len(effort.get("cost", [])) or None,
        cost=effort.get("cost", []),
        stages=total("train", [effort.get("usage")]) + total("count", [effort.get("counting")]),
        # A study has hundreds of these records, and the 40 files of BATS would be most of each.
        provenance=provenance([*listings, *filter(None, [scored.supplied])], most_pinned=32),
    )
