"""What a record says of how it was made: the code, the machine, the sources, and what each stage took."""

import csv
import hashlib
import json
import os
import platform
import subprocess
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer

from glove_core.files.download import Source
from glove_core.machine.usage import processor_name
from glove_core.progress import warnings_shown

from ..data.sources import Listing
from ..privacy import without_paths
from ..records import Provenance, Stage

FingerprintJson = Annotated[str, typer.Option(help="What the record is made from, as JSON.")]
_VERSIONS = ("glove-suite", "numpy", "scipy", "numba", "gensim", "snakemake")


def provenance(listings: Iterable[Path], most_pinned: int = 100) -> Provenance:
    return Provenance(
        commit=_commit(),
        versions={"python": platform.python_version(), **{name: version(name) for name in _VERSIONS}},
        processor=processor_name(),
        cores=os.cpu_count() or 1,
        date=datetime.now(UTC).date().isoformat(),
        checksums=_checksums(list(map(Listing.load, listings)), most_pinned),
    )


def _checksums(listings: list[Listing], most_pinned: int) -> dict[str, str]:
    """Very many files that the study pins itself get one checksum together, to keep the record small."""
    found = {name: sum for listing in listings for name, sum in listing.checksums.items()}
    origins = [origin for listing in listings for origin in listing.origins]
    pinned = dict.fromkeys(each.url for each in origins if isinstance(each, Source) and each.sha256)
    if len(pinned) <= most_pinned:
        return found
    lines = "".join(f"{found.pop(url)}\n" for url in pinned)
    return found | {f"checksums of {len(pinned):,} files": hashlib.sha256(lines.encode()).hexdigest()}


def read_usage(path: Path) -> dict[str, Any]:
    """What a job took, under "usage". A user's rule leaves Snakemake's benchmark.tsv, or nothing."""
    if path.exists():
        return json.loads(path.read_bytes())
    if not (benchmark := path.with_name("benchmark.tsv")).exists():
        return {}
    row = next(csv.DictReader(benchmark.read_text().splitlines(), delimiter="\t"))
    number = {key: float(value) for key, value in row.items() if value.replace(".", "", 1).isdigit()}
    peak = round(number["max_rss"] * 2**20) if number.get("max_rss") else None
    return {"usage": {"seconds": number["s"], "cpu_seconds": number.get("cpu_time"), "peak_bytes": peak}}


def warnings_of(usages: Iterable[dict[str, Any]]) -> list[str]:
    """Those of the jobs that left these usage files, and then this job's own."""
    earlier = [warning for usage in usages for warning in usage.get("warnings", [])]
    return list(dict.fromkeys(without_paths([*earlier, *warnings_shown()])))


def total(name: str, usages: Iterable[dict[str, Any]], key: str = "usage") -> list[Stage]:
    """One stage from the usage files of its jobs, or none if that is unknown."""
    jobs = [Stage.model_validate(usage[key] | {"name": name}) for usage in usages if usage.get(key)]
    for job in jobs[1:]:
        jobs[0].seconds += job.seconds
        jobs[0].cpu_seconds = (jobs[0].cpu_seconds or 0) + (job.cpu_seconds or 0)
        jobs[0].peak_bytes = max(jobs[0].peak_bytes or 0, job.peak_bytes or 0)
    return jobs[:1]


def _commit() -> str | None:
    checkout = Path(__file__).parents[2]
    if not (checkout / ".git").exists():
        return None
    describe = ["git", "-C", str(checkout), "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    try:
        return subprocess.run(describe, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None
