"""Compiled kernels, kept on disk for as long as all that went into them is unchanged.

numba watches only a kernel's own file, yet builds in the kernels, intrinsics and constants that the file
imports. So the name of each cache file here carries a fingerprint of those too.
"""

import ast
import hashlib
import re
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from functools import cache, partial
from importlib.util import resolve_name
from inspect import getfile, isclass, ismodule
from pathlib import Path
from typing import Any

import numpy as np
from numba import config, njit
from numba.core import caching, event

from ..progress import say

_LOCATORS = ",".join(f"{__name__}.{name}" for name in ("_InGivenFolder", "_BesideSource", "_InUserCache"))
_CONSTANTS = (int, float, complex, str, bytes, tuple, type(None), np.generic, np.dtype, Enum)
_DEFINITION = re.compile(rb"\n\n\n(?=@|def |class )")
_configuring = threading.Lock()


def compiled(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`njit` with a cache, and without the interpreter lock. Use `from ... import` for what it builds in."""
    if function is None:
        return partial(compiled, **options)
    with _configuring:
        # numba reads this setting as it decorates, so the user's own functions never meet our locators.
        usual, config.CACHE_LOCATOR_CLASSES = config.CACHE_LOCATOR_CLASSES, _LOCATORS
        try:
            return njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # no folder can be written, as in a read-only container with no home
            return njit(nogil=True, **options)(function)
        finally:
            config.CACHE_LOCATOR_CLASSES = usual


class _CompilingNotice(event.Listener):
    """Explains the first wait. numba sends no event for a kernel that it loads from the cache."""

    given = False

    def on_start(self, started: event.Event) -> None:
        if not self.given and started.data["dispatcher"].py_func.__module__.startswith("glove_"):
            self.given = True
            say("compiling the kernels for this processor, which later runs will not repeat")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _CompilingNotice())


class _Fingerprinted:
    # It goes in the name, because numba unpickles an index to read its stamp, and an old one may not load.
    def __init__(self: Any, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)  # type: ignore[call-arg]
        self._fingerprint = _fingerprint(function.__module__)
        _remove_outdated(self.get_cache_path(), Path(file).stem, self._fingerprint)

    def get_disambiguator(self) -> str:
        return self._fingerprint


class _InGivenFolder(_Fingerprinted, caching.UserProvidedCacheLocator): ...


class _BesideSource(_Fingerprinted, caching.InTreeCacheLocator): ...


class _InUserCache(_Fingerprinted, caching.UserWideCacheLocator): ...


@cache
def _remove_outdated(folder: str, module: str, fingerprint: str) -> None:
    with suppress(OSError):
        for path in Path(folder).glob(f"{module}.*.nb[ic]"):
            if fingerprint not in path.name:
                path.unlink(missing_ok=True)


@cache
def _fingerprint(module: str) -> str:
    """A hash of a module's source, and of what it imports from this project for a kernel to build in."""
    parts: list[object] = [_source(module)]
    for origin, name in _imports(module):
        if not origin.startswith("glove_"):
            continue
        value = getattr(sys.modules[origin], name)
        if ismodule(value):
            parts.append(_fingerprint(value.__name__))
        elif _holds_compiled_code(origin) or (isclass(value) and issubclass(value, tuple | Enum)):
            parts.append(_fingerprint(origin))
        elif isinstance(value, np.ndarray):
            parts.append((value.dtype, value.shape, value.tobytes()))
        elif isinstance(value, _CONSTANTS):
            parts.append(value)
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _holds_compiled_code(module: str) -> bool:
    return any(origin.startswith(("numba", __name__)) for origin, _ in _imports(module))


@cache
def _imports(module: str) -> list[tuple[str, str]]:
    """The origin and name of each `from ... import` at the top level."""
    # They end before the first definition, and every job would pay for parsing the rest.
    package, head = sys.modules[module].__package__, _DEFINITION.split(_source(module), maxsplit=1)[0]
    return [
        (resolve_name("." * node.level + (node.module or ""), package), alias.name)
        for node in ast.parse(head).body
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    ]


def _source(module: str) -> bytes:
    return Path(getfile(sys.modules[module])).read_bytes()
