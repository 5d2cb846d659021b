import subprocess
import sys

import numpy as np
import pytest

from glove_core import GloveError
from glove_core.settings import CountSettings, TextSettings, TrainSettings


@pytest.mark.parametrize(
    ("group", "name", "given", "kept"),
    [
        (TrainSettings, "dim", np.int64(3), 3),
        (TrainSettings, "x_max", 5, 5.0),
        (CountSettings, "symmetric", np.False_, False),
        (CountSettings, "symmetric", 0, False),
        (TextSettings, "column", "text", ["text"]),
        (TextSettings, "column", ("title", "text"), ["title", "text"]),
    ],
)
def test_a_value_becomes_its_declared_type(group, name, given, kept):
    value = getattr(group(**{name: given}), name)
    assert (value, type(value)) == (kept, type(kept))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"dim": True}, "dim is True. Use a whole number from 1 to 10,000."),
        ({"eta": 1e-40}, "eta is 1e-40. Use a finite number that is above 0."),
        ({"target": "ln"}, "target is 'ln'. Use 'log' or 'log1p'."),
    ],
)
def test_a_refusal_names_the_value_and_all_that_is_allowed(given, message):
    with pytest.raises(GloveError) as caught:
        TrainSettings(**given)
    assert str(caught.value) == message


def test_help_loads_neither_the_checks_nor_numba():
    command = [sys.executable, "-X", "importtime", "-m", "glove_core.cli", "fit", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imported
    assert "glove_core.validation" not in imported and "numba" not in imported


def test_a_check_loads_only_pydantic_s_core():
    script = "import sys, glove_core.settings as s; s.TrainSettings(dim=5); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "pydantic_core" in imported and "pydantic" not in imported
