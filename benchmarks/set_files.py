"""What the readers of word sets and of NER files share."""

from pathlib import Path

from glove_core.progress import note, say
from glove_core.text.tables import FileOptions

# Colons come after spaces, since words may have them, as in "en:cat".
SEPARATORS = "\t;,| :"


class BuiltInOptions(FileOptions):
    """The options of a built-in set, which states its encoding."""


def report_reading(path: Path, reading: str, options: FileOptions | None) -> None:
    """Say how a file was read: on the console if it is the user's own, and otherwise in the log alone."""
    if options is None or isinstance(options, BuiltInOptions):
        note(f"{path}: {reading}")
    else:
        say(f"{path}: {reading}")
