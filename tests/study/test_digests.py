import pytest
from study_samples import put

from glove_benchmarks.study import digests

FILES = {
    "jobs": "def train():\n    from .trainer import fit\n    _save()\n"
    "def plot():\n    from . import plots\ndef _save():\n    return 1\n",
    "trainer": '"""Trains."""\nfrom .kernel import step\n'
    'def fit():\n    """Fits."""\n    return step()  # once\n',
    "kernel": "def step():\n    return 1\n",
    "plots": "COLOUR = 'red'\n",
}


def forget():
    for function in (
        digests.code_digest,
        digests._file,
        digests._tree,
        digests._code,
        digests._module_imports,
    ):
        function.cache_clear()


@pytest.mark.parametrize(
    ("file", "old", "new", "changed"),
    [
        ("trainer", "# once", "# twice\n\n", []),
        ("trainer", "Fits.", "Fits\n well.", []),
        ("trainer", "Trains.", "Learns.", []),
        ("kernel", "1", "2", ["train"]),
        ("jobs", "return 1", "return 2", ["train"]),
        ("plots", "red", "blue", ["plot"]),
    ],
)
def test_a_digest_follows_the_code_that_a_stage_runs(folder, monkeypatch, request, file, old, new, changed):
    monkeypatch.setattr("glove_baselines.__path__", [str(folder)])
    request.addfinalizer(forget)

    def digest(files):
        forget()
        for name, text in files.items():
            put(folder / f"{name}.py", text)
        return {stage: digests.code_digest("glove_baselines.jobs", stage) for stage in ("train", "plot")}

    before, after = digest(FILES), digest(FILES | {file: FILES[file].replace(old, new)})
    assert [stage for stage in before if before[stage] != after[stage]] == changed
