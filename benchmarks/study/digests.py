"""A digest of the code that a stage runs, so that a change to it reruns that stage. Comments do not count."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

_PACKAGES = ("glove_core", "glove_baselines", "glove_benchmarks")
# These move bytes and show messages. They shape no result.
_PLUMBING = {
    *(f"glove_core.{name}" for name in ("console", "download", "errors", "output", "progress", "resources")),
    "glove_benchmarks.records",
    "glove_benchmarks.datasets",
}
_OWN_PACKAGE = "glove_benchmarks.study"


@cache
def code_digest(module: str, function: str | None = None) -> str:
    """Of a module, or of a function and its helpers, with all that it imports from the suite."""
    trees: list[ast.AST] = list(_with_helpers(_tree(module), function)) if function else [_tree(module)]
    seen = {module}
    waiting = [name for tree in trees for name in _imports(tree, module)]
    while waiting:
        name = waiting.pop()
        if name not in seen and name not in _PLUMBING and not name.startswith(_OWN_PACKAGE) and _file(name):
            seen.add(name)
            waiting += _module_imports(name)
    digest = hashlib.sha256("\n".join(map(ast.unparse, trees)).encode())
    for name in sorted(seen - {module}):
        digest.update(_code(name).encode())
    return digest.hexdigest()[:12]


@cache
def _file(module: str) -> Path | None:
    package, *inner = module.split(".")
    if package not in _PACKAGES or not inner:
        return None
    path = Path(import_module(package).__path__[0], *inner).with_suffix(".py")
    return path if path.is_file() else None


@cache
def _tree(module: str) -> ast.Module:
    path = _file(module)
    tree = ast.parse(path.read_bytes() if path else "")
    for node in _statements(tree):
        if (
            isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
            and ast.get_docstring(node) is not None
        ):
            del node.body[0]
    return tree


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Like ast.walk, and ten times quicker for passing over expressions."""
    yield node
    for block in ("body", "orelse", "handlers", "finalbody", "cases"):
        for inner in getattr(node, block, ()):
            yield from _statements(inner)


@cache
def _code(module: str) -> str:
    return ast.unparse(_tree(module))


@cache
def _module_imports(module: str) -> list[str]:
    return list(_imports(_tree(module), module))


def _with_helpers(tree: ast.Module, function: str) -> Iterator[ast.AST]:
    defined = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    waiting = [function]
    while waiting:
        if node := defined.pop(waiting.pop(), None):
            yield node
            waiting += [inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)]


def _imports(tree: ast.AST, module: str) -> Iterator[str]:
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (base, *(f"{base}.{alias.name}" for alias in node.names))
