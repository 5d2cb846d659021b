"""Copying a study's finished records to the folder that is committed, one part at a time."""

from pathlib import Path

from glove_core.errors import GloveError

from ..experiments import meaning
from ..privacy import without_paths
from ..records import Plan, Record, record_path
from .artifacts import artifacts, asked_for
from .build import build
from .results import Results


def publish(source: Path, target: Path) -> tuple[int, int]:
    """Merge the records under `source` into `target` and rebuild it. Returns (published, planned) records."""
    if source.resolve().parent.name == "published":
        raise GloveError("these are the published results", "Name the study's own results.", path=source)
    results = Results.load(source)
    plan = results.plan
    named = [(meaning(experiment).part, id) for experiment, ids in plan.experiments.items() for id in ids]
    named += [("corpus", corpus.name) for corpus in plan.corpora]
    for search in plan.searches.values():
        named += [("choice", search.key), *(("trial", id) for id in search.trials)]
    paths = {record_path(target, *name): results.record(*name) for name in named}
    for path, record in paths.items():
        if record:
            _save_without_paths(record, path)
    _save_without_paths(plan, target / "plan.json")
    built = {target / file for name in asked_for(plan) for file in artifacts(plan)[name].files}
    present = {*target.glob("records/*/*.json"), *target.glob("figures/*"), *target.glob("tables/*")}
    for path in present - paths.keys() - built:
        path.unlink()
    build(target, target)
    planned = Results.load(target).by_part().values()
    return sum(result.record is not None for result in planned), len(planned)


def _save_without_paths(stored: Plan | Record, path: Path) -> None:
    stored.model_validate(without_paths(stored.model_dump(mode="json"))).save(path)
