"""What the methods' commands share: a note of what training took, and a folder for a timed run."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from glove_core.files.output import write_text
from glove_core.progress import warnings_shown


def write_usage(path: Path, usage: dict[str, Any], **more: Any) -> None:
    """Write a Meter's reading and the warnings given so far, as `glove train --report` does."""
    write_text(path, json.dumps({"usage": usage, "warnings": warnings_shown(), **more}) + "\n")


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """A folder that becomes `folder` at the end. It is no rule's output, so it outlives a killed job."""
    draft = folder.with_name(folder.name + ".unfinished")
    draft.mkdir(parents=True, exist_ok=True)
    yield draft
    shutil.rmtree(folder, ignore_errors=True)
    draft.replace(folder)
