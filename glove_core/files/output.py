"""Outputs that appear whole or not at all, and scratch space that a killed run does not leave behind."""

import fcntl
import hashlib
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import GloveError

_STANDARD_STREAMS = {"-": 1, "/dev/stdout": 1, "/dev/fd/1": 1, "/dev/stderr": 2, "/dev/fd/2": 2}


def is_stream(path: Path) -> bool:
    """Whether this is standard output ("-"), a pipe or a device, which are written in place."""
    return str(path) in _STANDARD_STREAMS or (path.exists() and not path.is_file() and not path.is_dir())


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    """A private folder next to `beside`, removed on exit. Those of dead runs are removed on entry."""
    if is_stream(beside):
        beside = Path(tempfile.gettempdir(), "glove")
    prefix = f".glove-scratch-{hashlib.sha256(os.fsencode(beside.name)).hexdigest()[:8]}-"
    try:
        beside.parent.mkdir(parents=True, exist_ok=True)
        for other in beside.parent.glob(prefix + "*"):
            _remove_if_abandoned(other)
        folder, claim = _claim_folder(beside.parent, prefix)
    except OSError as error:
        raise GloveError(
            f"cannot write in {beside.parent} ({error.strerror})", "Choose another place.", path=beside
        ) from error
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        os.close(claim)


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """An open binary file, which replaces `path` if the block ends without an error."""
    try:
        check_writable(path)
        if is_stream(path):  # a rename would destroy it
            # Opening /dev/stdout again would truncate a file that the shell is appending to.
            descriptor = _STANDARD_STREAMS.get(str(path))
            with open(descriptor or path, "wb", closefd=not descriptor) as file:
                yield file
            return
        target = path.resolve() if path.is_symlink() else path
        with scratch_folder(target) as folder:
            draft = folder / target.name
            with draft.open("wb") as file:
                yield file
            with suppress(OSError):  # there is no earlier file, or the file system has no modes
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        # A failed write does not say which file it was for.
        if error.filename is None and error.errno is not None:
            error.filename = str(path)
        raise


def write_text(path: Path, text: str) -> None:
    with atomic_file(path) as file:
        file.write(text.encode())


def check_writable(path: Path) -> None:
    """Refuse an impossible output before the work that would fill it."""
    if path.is_dir():
        raise GloveError("this is a folder", "Name a file to write.", path=path)
    if is_stream(path):
        return
    nearest = next(parent for parent in path.absolute().parents if parent.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise GloveError(f"{nearest} is not a writable folder", "Choose another place.", path=path)


def check_outputs(*outputs: Path | None, files: Sequence[Path | None] = ()) -> None:
    """Refuse outputs that are impossible or that clash. Those in `files` cannot be streams."""
    places = set()
    for path in filter(None, [*outputs, *files]):
        check_writable(path)
        if path in files and is_stream(path):
            raise GloveError("this output cannot be a pipe or a device", "Name a file.", path=path)
        place = _STANDARD_STREAMS.get(str(path)) or path.resolve()
        if place in places:
            raise GloveError("two outputs have the same path", "Give each a name of its own.", path=path)
        places.add(place)


def protect(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    """Refuse an output that would replace an input."""
    # Names can differ for one file: on macOS, by no more than their letter case.
    read = {_identity(path) for path in filter(None, inputs)}
    for output in filter(None, outputs):
        if not is_stream(output) and output.is_file() and _identity(output) in read:
            raise GloveError("this output is also an input", "Write it somewhere else.", path=output)


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = os.fstat(0) if str(path) == "-" else path.stat()
    except OSError:  # its reader will explain
        return None
    return status.st_dev, status.st_ino


def _claim_folder(parent: Path, prefix: str) -> tuple[Path, int]:
    # Another run may sweep a new folder away in the moment before it is locked.
    while True:
        folder = parent / (prefix + secrets.token_hex(6))
        folder.mkdir()
        with suppress(FileNotFoundError):
            claim = os.open(folder, os.O_RDONLY)
            _try_lock(claim, fcntl.LOCK_EX)
            if folder.exists():
                return folder, claim
            os.close(claim)


def _remove_if_abandoned(folder: Path) -> None:
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            if _try_lock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB):
                shutil.rmtree(folder)
        finally:
            os.close(descriptor)


def _try_lock(descriptor: int, how: int) -> bool:
    # The kernel drops the lock when its owner dies. Where a file system has no locks, nothing is swept.
    try:
        fcntl.flock(descriptor, how)
    except OSError:
        return False
    return True
