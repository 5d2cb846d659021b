"""Compiled kernels follow the source, in a copy of the package that is edited as a `git pull` would."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import glove_core

PACKAGE = Path(glove_core.__file__).parent
# The smallest kernel with a constant from one module, and an intrinsic that relies on a third module.
PROBE = """
from numba import float32
from .limits import MAX_TOKEN_BYTES
from .machine.kernel_cache import compiled
from .machine.simd import broadcast, lane_sum

@compiled
def probe():
    return lane_sum(broadcast((0.0, 0.0), float32(MAX_TOKEN_BYTES)))
"""
RUN = """
import json
from glove_core.probe import probe
print(json.dumps([probe(), "loaded" if probe.stats.cache_hits else "compiled"]))
"""


@pytest.fixture(autouse=True)
def copy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(PACKAGE, "glove_core", ignore=shutil.ignore_patterns("__pycache__"))
    Path("glove_core/probe.py").write_text(PROBE)


def run(program=RUN, **variables):
    environment = os.environ | {"NUMBA_CACHE_DIR": "", **variables}
    return json.loads(subprocess.check_output([sys.executable, "-B", "-c", program], env=environment))


def edit(name, old, new):
    path = Path("glove_core", name)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def kept(folder):
    return sorted(path.name.partition("-")[0] for path in Path(folder).rglob("*.nb[ic]"))


def test_progress_tells_of_compiling_and_not_of_loading():
    program = "from glove_core import probe, progress\nwith progress.showing_progress(): probe.probe()"
    command, environment = [sys.executable, "-B", "-c", program], os.environ | {"NUMBA_CACHE_DIR": ""}
    first, second = (subprocess.run(command, env=environment, capture_output=True).stderr for _ in range(2))
    assert (first.count(b"compiling the kernels"), second) == (1, b"")


def test_a_kernel_is_compiled_again_just_when_what_it_builds_in_changes():
    assert run() == [2000, "compiled"]
    edit("limits.py", "Use ", "Please use ")
    edit("errors.py", "line {line}", "row {line}")
    assert run() == [2000, "loaded"]
    edit("limits.py", "MAX_TOKEN_BYTES = 1000", "MAX_TOKEN_BYTES = 7")
    assert run() == [14, "compiled"]
    edit("machine/simd.py", "fadd(low, high)", "fmul(low, high)")
    assert run() == [49, "compiled"]
    edit("machine/intrinsics.py", "result = emit(", "result = (lambda b, *a: b.fneg(emit(b, *a)))(")
    assert run() == [-49, "compiled"]
    assert kept("glove_core") == ["probe.probe"] * 2, "one index and one kernel, with nothing left over"


def test_a_user_s_own_functions_and_settings_are_left_alone():
    Path("mine.py").write_text("import numba\n@numba.njit(cache=True)\ndef one():\n    return 1\n")
    settings = {"NUMBA_CACHE_DIR": "given", "NUMBA_CACHE_LOCATOR_CLASSES": "InTreeCacheLocator"}
    program = f"{RUN}\nimport mine\nmine.one()"
    assert run(program, **settings) == [2000, "compiled"]
    assert (kept("given"), kept("glove_core")) == (["probe.probe"] * 2, [])
    assert kept("__pycache__") == ["mine.one"] * 2


@pytest.mark.parametrize("has_home", [True, False])
def test_a_read_only_install_runs(tmp_path, has_home):
    # A file in the way stops root too, which permissions would not.
    blocked = tmp_path / "glove_core/__pycache__"
    blocked.touch()
    home = str(tmp_path / "home" if has_home else blocked)
    assert run(HOME=home, XDG_CACHE_HOME=home) == [2000, "compiled"]
    assert kept(tmp_path) == (["probe.probe"] * 2 if has_home else [])


def test_importing_the_package_loads_no_numba():
    assert run("import glove_core, json, sys; print(json.dumps('numba' in sys.modules))") is False


def test_no_kernel_uses_numba_s_cache_directly():
    checkout = Path(__file__).parents[2]
    sources = [
        path for name in ("glove_core", "baselines", "benchmarks") for path in (checkout / name).rglob("*.py")
    ]
    assert [path.name for path in sources if b"cache=True" in path.read_bytes()] == ["kernel_cache.py"]
