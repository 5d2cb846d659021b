"""Outputs that appear whole or not at all, and scratch space that a killed run does not leave behind."""

import fcntl
import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .errors import GloveError


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    """A private folder next to `beside`, removed on exit. Those of dead runs are removed on entry."""
    prefix = f".glove-scratch-{hashlib.sha256(os.fsencode(beside.name)).hexdigest()[:8]}-"
    folder = beside.parent / (prefix + secrets.token_hex(6))
    try:
        beside.parent.mkdir(parents=True, exist_ok=True)
        # The lock on the parent keeps another run from sweeping this folder before it is locked itself.
        with _locked(beside.parent, fcntl.LOCK_EX):
            for other in beside.parent.glob(prefix + "*"):
                with suppress(OSError), _locked(other, fcntl.LOCK_EX | fcntl.LOCK_NB) as abandoned:
                    if abandoned:
                        shutil.rmtree(other)
            folder.mkdir()
            claim = os.open(folder, os.O_RDONLY)
            _try_lock(claim, fcntl.LOCK_EX)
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
def atomic_path(path: Path) -> Iterator[Path]:
    """A path to write, which replaces `path` if the block ends without an error."""
    check_writable(path)
    if path.exists() and not path.is_file():
        yield path  # a pipe or a device, which a rename would destroy
        return
    target = path.resolve() if path.is_symlink() else path
    with scratch_folder(target) as folder:
        draft = folder / target.name
        yield draft
        draft.replace(target)


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """An open binary file, which replaces `path` if the block ends without an error."""
    try:
        with atomic_path(path) as draft, draft.open("wb") as file:
            yield file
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
    if path.exists() and not path.is_file():
        return
    nearest = next(parent for parent in path.absolute().parents if parent.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise GloveError(f"{nearest} is not a writable folder", "Choose another place.", path=path)


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[bool]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield _try_lock(descriptor, how)
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int, how: int) -> bool:
    # The kernel drops the lock when its owner dies. Where a file system has no locks, nothing is swept.
    try:
        fcntl.flock(descriptor, how)
    except OSError:
        return False
    return True
