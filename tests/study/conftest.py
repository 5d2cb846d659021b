import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Studies work in the current folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GLOVE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("GLOVE_MIRROR", str(tmp_path / "mirror"))
    return tmp_path
