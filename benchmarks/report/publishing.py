"""Copying a study's finished records to the folder that is committed, one part at a time."""

from pathlib import Path

from glove_core.errors import GloveError

from ..experiments import meaning
from ..privacy import without_paths
from ..records import Plan, Record, read_record, record_path
from .artifacts import artifacts, asked_for
from .build import build
from .results import Result, Results


def publish(source: Path, target: Path) -> tuple[int, int]:
    """Merge the records under `source` into `target` and rebuild it. Returns (published, planned) records."""
    if source.resolve().parent.name == "published":
        raise GloveError("these are the published results", "Name the study's own results.", path=source)
    results = Results.load(source)
    plan = results.plan
    if plan.fingerprints and (target / "plan.json").exists():
        _check_unmarked(Results.load(target), results)
    named = [(meaning(experiment).part, id) for experiment, ids in plan.experiments.items() for id in ids]
    named += [("corpus", corpus.name) for corpus in plan.corpora]
    for search in plan.searches.values():
        named += [("choice", search.key), *(("trial", id) for id in search.trials)]
    paths = {record_path(target, *name): name for name in named}
    for path, name in paths.items():
        if record := results.record(*name):
            _save_without_paths(record, path)
        elif plan.fingerprints and (earlier := read_record(target, *name)) and not earlier.fingerprint:
            path.unlink()
    _save_without_paths(plan, target / "plan.json")
    built = {target / file for name in asked_for(plan) for file in artifacts(plan)[name].files}
    present = {*target.glob("records/*/*.json"), *target.glob("figures/*"), *target.glob("tables/*")}
    for path in present - paths.keys() - built:
        path.unlink()
    build(target, target)
    planned = Results.load(target).by_part().values()
    return sum(result.record is not None for result in planned), len(planned)


def _check_unmarked(published: Results, results: Results) -> None:
    """Refuses to lose records of release 1.0 or 1.1. Only a run can tell whether they fit today's study."""

    def rows(of: Results) -> list[tuple[tuple[object, ...], Result]]:
        found = [(part, result) for (part, _), result in of.by_part().items()]
        found += [("trial", trial) for model in of.plan.searches for trial in of.trials(model)]
        return [((part, each.run.model, each.run.corpus, each.run.dim), each) for part, each in found]

    unmarked = {name for name, each in rows(published) if each.record and not each.record.fingerprint}
    for name, result in rows(results):
        source = results.plan.sources.get(f"corpus/{result.run.corpus}")
        if name in unmarked and (not result.record or (source and not source.content)):
            raise GloveError(
                f"an earlier release published {result.run.model} here, and these results would lose it",
                "Run the study with --skip-published and no targets, on a machine that has its corpora. "
                "To start anew, delete this folder.",
                path=published.folder,
            )


def _save_without_paths(stored: Plan | Record, path: Path) -> None:
    stored.model_validate(without_paths(stored.model_dump(mode="json"))).save(path)
