"""The tables and the report at the end of a milestone, while later jobs still run."""

import shutil
from pathlib import Path

from pydantic import BaseModel

from glove_core.console import Output
from glove_core.files.output import scratch_folder
from glove_core.progress import announce

from ..records import record_path


class Interim(BaseModel):
    milestone: str
    plan: Path
    records: dict[str, Path]  # by PART/ID
    final: dict[str, list[Path]]  # for each artifact, the records that its own rule waits for


def build_milestone(interim: Path, output: Output) -> None:
    """Write each artifact that still waits for later records, from those that there are."""
    from ..report.build import render, write_files
    from ..report.results import Results

    so_far = Interim.model_validate_json(interim.read_bytes())
    with scratch_folder(output / "work/milestone") as folder:
        shutil.copyfile(so_far.plan, folder / "plan.json")
        for name, record in so_far.records.items():
            copy = record_path(folder, *name.split("/"))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(record, copy)
        results = Results.load(folder)
        for name, awaited in so_far.final.items():
            files = render(name, results)
            # Asked last of all, so that what its own rule has built meanwhile is not replaced.
            if not all(path.exists() for path in awaited):
                write_files(output, files)
    announce(f"Milestone reached: {so_far.milestone}. Open {output / 'report.html'}")
