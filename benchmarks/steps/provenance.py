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
from typing import Any

from glove_core.files.download import Source
from glove_core.machine.usage import processor_name

from ..data.sources import Listing
from ..records import Provenance, Stage

_VERSIONS = ("glove-suite", "numpy", "scipy", "numba", "gensim", "python-crfsuite", "snakemake")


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
        effort = json.loads(path.read_bytes())
        # Version 1 of a study's folder has it under "stage", or alone.
        return {"usage": effort.get("stage", effort)} | effort
    if not (benchmark := path.with_name("benchmark.tsv")).exists():
        return {}
    row = next(csv.DictReader(benchmark.read_text().splitlines(), delimiter="\t"))
    number = {key: float(value) for key, value in row.items() if value.replace(".", "", 1).isdigit()}
    peak = round(number["max_rss"] * 2**20) if number.get("max_rss") else None
    return {"usage": {"seconds": number["s"], "cpu_seconds": number.get("cpu_time"), "peak_bytes": peak}}


def total(name: str, usages: Iterable[dict[str, Any] | None]) -> list[Stage]:
    """One stage from the usage of its jobs, or none if that is unknown."""
    jobs = [Stage.model_validate(usage | {"name": name}) for usage in usages if usage]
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
