"""Which published records a study can take in place of making them."""

from pathlib import Path

from .. import migration, paths
from ..records import Plan, read_record, record_path
from ..report.results import read_plan
from .file.schema import LoadedStudy
from .rows import Row
from .runs import RunTable


def published_plans(loaded: LoadedStudy) -> dict[Path, Plan]:
    """With skip_published, those of the study and of the studies that it extends, the nearest first."""
    names = [loaded.name, *loaded.bases] if loaded.options.skip_published else []
    folders = [Path(paths.PUBLISHED.format(study=name)) for name in names]
    return {folder: read_plan(folder) for folder in folders if (folder / "plan.json").exists()}


def published_records(table: RunTable, plans: dict[Path, Plan]) -> dict[Row, Path]:
    found: dict[Row, Path] = {}
    for folder, plan in plans.items():
        for row in table.rows:
            record = read_record(folder, row.part, row.id)
            if record and record.serves(row.fingerprint):
                found.setdefault(row, record_path(folder, row.part, row.id))
        found = migration.unmarked_records(table, folder, plan) | found
    return found
