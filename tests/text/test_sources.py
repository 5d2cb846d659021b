"""How a study reads its files. The built-in ones state their encoding."""

from pathlib import Path

import pytest
import yaml

import glove_workflow
from glove_benchmarks.data.encodings import stated_encoding
from glove_benchmarks.data.sources import Listing
from glove_benchmarks.sections import Location
from glove_benchmarks.steps import corpus as steps
from glove_benchmarks.study.batches import resolve
from glove_benchmarks.study.file.schema import CorpusSpec
from glove_benchmarks.tasks.registry import DATASETS
from glove_core.encode.merging import merge_shards
from glove_core.errors import GloveWarning
from glove_core.files.download import Source
from glove_core.settings import Machine, TextSettings


@pytest.mark.parametrize(
    "study", Path(glove_workflow.__file__).with_name("studies").glob("*.yaml"), ids=lambda path: path.stem
)
def test_no_file_of_a_built_in_study_is_left_to_a_guess(study):
    for corpus in yaml.safe_load(study.read_bytes()).get("corpora", {}).values():
        spec = CorpusSpec.model_validate(corpus)
        files = [file for location in spec.files for file in resolve(location, Path())]
        assert all(stated_encoding(file, spec.format) for file in files)


def test_built_in_sets_state_theirs_and_a_user_s_files_do_not():
    assert all(stated_encoding(source) for dataset in DATASETS.values() for source in dataset.sources)
    assert stated_encoding(Path("mine.txt")) is stated_encoding(Source("https://example.org/a.txt")) is None


def words_of(origins, folder):
    Listing(origins, {}).save(folder / "listing")
    steps.encode_shard(
        folder / "listing", folder / "shard", folder / "cost", text=TextSettings(), machine=Machine()
    )
    return merge_shards([folder / "shard"], folder / "tokens", min_count=1).vocabulary.words


def test_a_study_leaves_out_vectors_that_lie_among_its_texts(tmp_path):
    (tmp_path / "a.txt").write_text("otter\n")
    (tmp_path / "v.txt").write_text("fog 0.250000 -0.500000\n")
    with pytest.warns(GloveWarning, match="v.txt: left out"):
        assert words_of([tmp_path / "a.txt", tmp_path / "v.txt"], tmp_path) == ["otter"]


def test_a_book_is_read_in_its_stated_encoding(tmp_path, monkeypatch):
    books = resolve(Location(at="list:books"), Path())
    book = next(book for book in books if stated_encoding(book) == "cp1252")
    (tmp_path / "book").write_bytes("café\n".encode("cp1252"))  # too little for a right guess
    monkeypatch.setattr(steps, "on_disk", lambda _: tmp_path / "book")
    assert words_of([book], tmp_path) == ["café"]
