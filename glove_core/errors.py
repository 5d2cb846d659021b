"""The errors and warnings that users are meant to read."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike


class GloveError(Exception):
    """A failure with a known cause and a remedy. Commands print it as one line, with no traceback."""

    def __init__(
        self,
        cause: str,
        remedy: str = "",
        *,
        path: str | PathLike[str] | None = None,
        line: int | None = None,
    ) -> None:
        sentences = f"{cause.rstrip('.')}. {remedy}" if remedy else cause
        super().__init__(_place(path, line) + sentences)
        self.cause = cause


class MissingExtraError(GloveError, ImportError):
    """An optional package is not installed."""


class NoPairsError(GloveError):
    def __init__(self) -> None:
        super().__init__(
            "no two words of the vocabulary occur together",
            "Windows end at line breaks, so put a sentence or a paragraph on each line.",
        )


class GloveWarning(UserWarning):
    """Something in the input was skipped, cut or looks wrong, and the work went on."""


def warn(message: str, *, path: str | PathLike[str] | None = None, line: int | None = None) -> None:
    warnings.warn(_place(path, line) + message, GloveWarning, stacklevel=2)


@contextmanager
def needs_extra(package: str, extra: str) -> Iterator[None]:
    """Turn a failure to import an optional package into an error that says how to install it."""
    try:
        yield
    except ImportError as error:
        raise MissingExtraError(
            f"this needs {package}", f"Run pip install 'glove-suite[{extra}]'."
        ) from error


def _place(path: str | PathLike[str] | None, line: int | None) -> str:
    if path is None:
        return ""
    return f"{path}: " if line is None else f"{path}, line {line}: "
