"""Files of each released format version. They are never written again: later releases must open them."""

import json
import string
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from core_samples import count, lines_of, naive_counts

from glove_core import GloveError
from glove_core.counts import Counts
from glove_core.encode.merging import merge_shards
from glove_core.files.output import atomic_file, scratch_folder
from glove_core.files.store import MAGIC, write_store
from glove_core.settings import TrainSettings, Word2vecSettings
from glove_core.tokens import Tokens
from glove_core.train.training import train
from glove_core.train.word2vec import Word2vecTrainer

STORED = Path(__file__).parent / "stored"
WORDS = list(string.ascii_lowercase)
LINES = [WORDS, ["a", "b", "a"]]


def test_version_1_of_token_ids_and_their_shards(tmp_path):
    merged = merge_shards([STORED / "version1.shard"], tmp_path / "tokens", min_count=1)
    for tokens in Tokens(STORED / "version1.tokens"), merged:
        assert lines_of(tokens) == LINES
        assert (tokens.total, tokens.vocabulary.counts[:3].tolist()) == (29, [3, 2, 1])


def test_version_1_of_counts_and_their_shards(tmp_path):
    for counts in (
        Counts(STORED / "version1.counts"),
        count(
            Tokens(STORED / "version1.tokens"),
            tmp_path / "counts",
            parts=[STORED / "version1.partial"],
            window=2,
        ),
    ):
        assert dict(counts.to_scipy().todok().items()) == naive_counts(LINES, WORDS, 2)
        assert (counts.vocabulary.words, counts.window) == (WORDS, 2)


def test_version_1_of_checkpoints():
    counts, checkpoint = Counts(STORED / "version1.counts"), STORED / "version1.checkpoint"
    model = train(counts, TrainSettings(2, 2), checkpoint=checkpoint)
    assert model.costs == [0.003951609111493495, 0.0033424905733280353]
    assert model.vectors("all")["c"] == pytest.approx(
        [-0.2123927, -0.2417178, -0.1779522, 0.10936, 0.04687973, -0.06021569]
    )
    longer = train(counts, TrainSettings(2, 4), checkpoint=checkpoint)
    assert longer.costs == pytest.approx(train(counts, TrainSettings(2, 4)).costs, rel=1e-3)


def test_version_1_of_word2vec_s_checkpoints_goes_on_from_the_middle_of_a_pass(monkeypatch):
    tokens, settings = Tokens(STORED / "version1.tokens"), Word2vecSettings(dim=2, epochs=2, sample=0)
    resumed = train(tokens, settings, checkpoint=STORED / "version1.word2vec")
    assert (resumed.iteration, resumed.costs[0]) == (2, 4.04261241384915)
    monkeypatch.setattr(Word2vecTrainer, "_rate", lambda *_: 1e-20)
    stored = train(tokens, settings, checkpoint=STORED / "version1.word2vec").vectors("all")["c"]
    assert stored == pytest.approx([-0.42221168, -0.48031223, 0, -0.01961916, -0.02973251, 0])
    assert 0 < np.abs(resumed.vectors("all")["c"] - stored).max() < 0.1


def test_a_newer_version_and_another_kind_are_named(tmp_path):
    with write_store(tmp_path / "counts", "co-occurrence counts", 99):
        pass
    with pytest.raises(GloveError, match=r"version 99 .* Upgrade"):
        Counts(tmp_path / "counts")
    with pytest.raises(GloveError, match="holds token ids, not co-occurrence counts"):
        Counts(STORED / "version1.tokens")


def test_any_cut_or_changed_byte_is_noticed_or_harmless(tmp_path):
    sound, path = (STORED / "version1.counts").read_bytes(), tmp_path / "counts"
    expected = Counts(STORED / "version1.counts").to_scipy().toarray()
    noticed = 0
    for at in range(0, len(sound), 7):
        for damaged in sound[:at], sound[:at] + bytes([sound[at] ^ 0x40]) + sound[at + 1 :]:
            path.write_bytes(damaged)
            try:
                assert np.array_equal(Counts(path).to_scipy().toarray(), expected)  # padding has no checksum
            except GloveError as error:
                assert str(path) in str(error)
                noticed += 1
    assert noticed > len(sound) / 4


@pytest.mark.parametrize(
    "change",
    [
        lambda index: index.clear(),
        lambda index: index.update(version="1"),
        lambda index: index.update(arrays=[]),
        lambda index: index["meta"].pop("total"),
        lambda index: index["meta"].update(blocks=4),
        lambda index: index["meta"].update(blocks=0),
        lambda index: index["arrays"].pop("records"),
        lambda index: index["arrays"]["records"].update(dtype="O"),
        lambda index: index["arrays"]["records"].update(dtype="<u4"),
        lambda index: index["arrays"]["records"].update(shape=[-1]),
        lambda index: index["arrays"]["records"].update(shape=[10**9]),
        lambda index: index["arrays"]["records"].update(at=-64),
    ],
)
def test_a_wrong_index_with_a_right_checksum_is_refused(tmp_path, change):
    sound = (STORED / "version1.counts").read_bytes()
    start = len(sound) - 20 - int.from_bytes(sound[-20:-12], "little")
    index = json.loads(sound[start:-20])
    change(index)
    text = json.dumps(index).encode()
    trailer = struct.pack("<QI", len(text), zlib.crc32(text)) + MAGIC
    (tmp_path / "counts").write_bytes(sound[:start] + text + trailer)
    with pytest.raises(GloveError, match="counts: the file is damaged"):
        Counts(tmp_path / "counts")


def test_runs_that_share_an_output_keep_their_own_scratch(tmp_path):
    with scratch_folder(tmp_path / "out") as first, scratch_folder(first / "inner") as inner:
        with atomic_file(tmp_path / "out") as file:
            file.write(b"whole")
        assert inner.is_dir()
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
