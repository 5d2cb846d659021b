"""What an output may replace: an earlier output of its own kind, and never an input."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import GloveError
from ..files.output import is_stream, protect
from ..text.corpus import corpus_paths
from ..text.own_files import DAMAGED, own_kind


def check_replaceable(kind: str, *outputs: Path | None) -> None:
    """Refuse to write `kind` over a file that holds something else, as in `glove encode -o a.txt b.txt`."""
    for path in filter(None, outputs):
        if is_stream(path) or not path.is_file() or not path.stat().st_size:
            continue
        if (found := own_kind(path)) not in (kind, DAMAGED):
            cause = f"this file holds {found or 'something else'}, and would be replaced with {kind}"
            raise GloveError(cause, "Name another output, or delete the file first.", path=path)


def corpus_files(corpus: Sequence[str], outputs: Sequence[Path | None]) -> list[Path]:
    """The files of a corpus, none of which the outputs would replace."""
    # The shell turns folder/* into names, and so names the outputs of the last run too.
    files = corpus_paths(corpus, unwanted=[*filter(None, outputs)] if len(corpus) > 1 else ())
    protect(files, outputs)
    return files
