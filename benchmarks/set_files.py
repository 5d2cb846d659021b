"""What the readers of word sets and of NER files share."""

from pathlib import Path

from glove_core.progress import note, say
from glove_core.text.tables import FileOptions

# Colons come after spaces, since words may have them, as in "en:cat".
SEPARATORS = "\t;,| :"


class BuiltInOptions(FileOptions):
    """Those of a built-in set, which states its encoding."""


def report_reading(path: Path, reading: str, options: FileOptions | None) -> None:
    """Say how a file was read, so that its user can check. For any other file, only a log has room."""
    if options is None or isinstance(options, BuiltInOptions):
        note(f"{path}: {reading}")
    else:
        say(f"{path}: {reading}")
