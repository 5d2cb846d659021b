"""Imports run one way. They are read from the source, so those inside functions count too."""

import ast
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
PACKAGES = {"glove_core": "glove_core", "baselines": "glove_baselines", "benchmarks": "glove_benchmarks"}
BELOW_STUDY = ["evaluation", "tasks", "report", "speed", "data", "steps"]


def imported_names(node, package):
    """Dotted names, of modules or of things in them. Those imported only for mypy are left out."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        origin = resolve_name("." * node.level + (node.module or ""), package)
        yield from (f"{origin}.{alias.name}" for alias in node.names)
    else:
        for_mypy = (
            isinstance(node, ast.If) and ast.unparse(node.test).removeprefix("typing.") == "TYPE_CHECKING"
        )
        for child in node.orelse if for_mypy else ast.iter_child_nodes(node):
            yield from imported_names(child, package)


@pytest.fixture(scope="module")
def imports():
    """For each module of the project, the others that it imports."""
    names = {}
    for folder, installed in PACKAGES.items():
        for path in (CHECKOUT / folder).rglob("*.py"):
            package = ".".join([installed, *path.relative_to(CHECKOUT / folder).parent.parts])
            module = package if path.stem == "__init__" else f"{package}.{path.stem}"
            names[module] = set(imported_names(ast.parse(path.read_bytes()), package))
    return {
        module: {name if name in names else name.rpartition(".")[0] for name in found} & names.keys()
        for module, found in names.items()
    }


def within(module, package):
    return f"{module}.".startswith(f"{package}.")


def test_every_kind_of_import_is_seen():
    source = """
import a.b
from . import c
if TYPE_CHECKING:
    import hidden
def f():
    from ..d import e
"""
    assert list(imported_names(ast.parse(source), "top.sub")) == ["a.b", "top.sub.c", "top.d.e"]


def test_there_is_no_cycle(imports):
    try:
        order = list(TopologicalSorter(imports).static_order())
    except CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))
    assert order.index("glove_core.errors") < order.index("glove_core.tokens")


@pytest.mark.parametrize(
    ("package", "barred"),
    [
        *((package, "glove_core.cli") for package in PACKAGES.values()),
        ("glove_core", "glove_baselines"),
        ("glove_core", "glove_benchmarks"),
        ("glove_baselines", "glove_benchmarks"),
        *((f"glove_benchmarks.{name}", "glove_benchmarks.study") for name in BELOW_STUDY),
    ],
)
def test_imports_run_one_way(imports, package, barred):
    assert {package, barred} <= imports.keys()
    modules = [module for module in imports if within(module, package) and not within(module, barred)]
    assert [(module, other) for module in modules for other in imports[module] if within(other, barred)] == []


def test_planning_loads_no_task_s_reader_or_scorer():
    script = "import sys, glove_benchmarks.report.artifacts; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    in_folders = [
        name for name in loaded if name.startswith("glove_benchmarks.tasks.") and name.count(".") > 2
    ]
    assert {name.rpartition(".")[2] for name in in_folders} == {"task"}
    assert not {"numba", "scipy", "matplotlib"} & set(loaded)
