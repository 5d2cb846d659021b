"""Copying a study's finished records to the folder that is committed, one part at a time."""

import re
from pathlib import Path
from typing import Any, TypeVar, cast

from glove_core.errors import GloveError

from ..records import CorpusRecord, Plan, RunRecord
from .build import build
from .results import Results, record_path

_Stored = TypeVar("_Stored", bound=Plan | CorpusRecord | RunRecord)
_WHOLE_PATH = re.compile(r"(?:file://|~|\.\.)?/[^:\n]*/(?=[^/]+/?$)")
_FOLDERS_IN_TEXT = re.compile(r"(?<![^\s'\"(=])(?:file://|~)?(?:/[^/\s]+)+/(?=[^/\s])")


def publish(source: Path, target: Path) -> tuple[int, int]:
    """Merge the records under `source` into `target` and rebuild it. Returns (published, planned) records."""
    if source.resolve().parent.name == "published":
        raise GloveError("these are the published results", "Name the study's own results.", path=source)
    results = Results.load(source)
    planned = results.by_part()
    records: dict[Path, CorpusRecord | RunRecord | None] = {
        record_path(target, "corpus", corpus.name): results.corpus(corpus.name)
        for corpus in results.plan.corpora
    }
    records |= {record_path(target, *key): result.record for key, result in planned.items()}
    for path, record in records.items():
        if record:
            _without_paths(record).save(path)
    _without_paths(results.plan).save(target / "plan.json")
    for path in set(target.glob("records/*/*.json")) - set(records):
        path.unlink()
    build(target, target)
    return sum(record_path(target, *key).exists() for key in planned), len(planned)


def _without_paths(stored: _Stored) -> _Stored:
    return cast(_Stored, stored.model_validate(_scrub(stored.model_dump(mode="json"))))


def _scrub(value: Any, key: str = "") -> Any:
    """`value`, with every absolute path cut down to its last part."""
    if key in ("replicates", "ratios"):  # base64 and Table 1's words, whose slashes are no folders
        return value
    if isinstance(value, str):
        whole = _WHOLE_PATH.match(value)
        return value[whole.end() :] if whole else _FOLDERS_IN_TEXT.sub("", value)
    if isinstance(value, list):
        return [_scrub(item) for item in value]
    if isinstance(value, dict):
        scrubbed = {}
        for name, item in value.items():
            short = _scrub(name)
            while short in scrubbed:  # two files of one name in different folders
                short += "'"
            scrubbed[short] = _scrub(item, name)
        return scrubbed
    return value
