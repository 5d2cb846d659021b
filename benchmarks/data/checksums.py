"""The checksums of local files. A file is read again only when its size or its date has changed."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from glove_core.files.output import write_text

from ..paths import STATE

_KNOWN = Path(STATE, "checksums.json")


def short_hash(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:10]


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def checksums(paths: Iterable[Path]) -> dict[Path, str]:
    """Each file's SHA-256. A folder gets one of its files' names and checksums."""
    try:
        known = json.loads(_KNOWN.read_bytes())
    except (FileNotFoundError, ValueError):
        known = {}
    before = dict(known)

    def checksum(path: Path) -> str:
        if path.is_dir():
            from glove_core.text.corpus import expand_inputs

            files = [(file.relative_to(path).as_posix(), checksum(file)) for file in expand_inputs([path])]
            return hashlib.sha256(json.dumps(files).encode()).hexdigest()
        status, name = path.stat(), str(path.resolve())
        stamp = [status.st_size, status.st_mtime_ns]
        if name not in known or known[name]["stamp"] != stamp:
            known[name] = {"stamp": stamp, "sha256": sha256(path)}
        return known[name]["sha256"]

    found = {path: checksum(path) for path in paths}
    if known != before:
        write_text(_KNOWN, json.dumps(known))
    return found


def file_of(text: str) -> Path:
    """A file with this text. It is named after its content, so that no other run can change it."""
    path = Path(STATE, f"{short_hash(text)}.json")
    if not path.exists():
        write_text(path, text)
    return path
