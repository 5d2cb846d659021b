from collections import Counter

import numpy as np
import pytest
from baseline_samples import encode, topical_text
from core_samples import lines_of
from gensim.models import Word2Vec

from glove_baselines import word2vec
from glove_baselines.corpus_file import word_codes, write_corpus
from glove_baselines.word2vec import train_word2vec
from glove_baselines.word2vec_settings import EngineSettings
from glove_core.errors import GloveError
from glove_core.limits import MAX_VOCABULARY

SMALL = {"dim": 8, "window": 2, "negatives": 2}


def trained_on(tokens, threads, **settings):
    return train_word2vec(tokens, EngineSettings(**settings), threads)


@pytest.fixture(scope="module")
def topical(tmp_path_factory):
    return encode(topical_text(3000, 2, 30), tmp_path_factory.mktemp("topical"))


@pytest.fixture
def runs(monkeypatch):
    """What gensim says of each run, and its model. Any number of threads is allowed."""
    seen = []
    train = Word2Vec.train

    def spy(model, **options):
        start = model.wv.vectors.copy()
        trained, read = train(model, **options)
        seen.append({"trained": trained, "start": start, "model": model})
        return trained, read

    monkeypatch.setattr(Word2Vec, "train", spy)
    monkeypatch.setattr(word2vec, "usable_threads", lambda threads: threads)
    return seen


@pytest.mark.parametrize("threads", [1, 3, 7])
@pytest.mark.parametrize("architecture", ["sg", "cbow"])
def test_one_long_line_with_no_final_newline_is_trained_to_its_end(tmp_path, runs, architecture, threads):
    words = [f"w{i % 50}" for i in range(30_000)]
    words[-3] = "marker"
    tokens = encode(" ".join(words), tmp_path)
    vectors, _ = trained_on(tokens, architecture=architecture, epochs=2, threads=threads, **SMALL)
    assert runs[0]["trained"] == 60_000
    assert not np.array_equal(vectors["marker"], runs[0]["start"][vectors.index("marker")])


@pytest.mark.parametrize("length", [1, 100, 1000, 9998, 9999, 10_000, 10_001])
def test_no_length_of_line_loses_or_repeats_tokens(tmp_path, runs, length):
    lines = 25_000 // length
    text = "".join(" ".join(f"w{(i + j) % 9}" for i in range(length)) + "\n" for j in range(lines))
    trained_on(encode(text, tmp_path), architecture="cbow", threads=2, **SMALL)
    assert runs[0]["trained"] == lines * length


def test_the_corpus_file_holds_each_line_once(topical, tmp_path):
    size = write_corpus(topical, tmp_path / "corpus", 3, seed=0)
    words = topical.vocabulary.words
    spelling = dict(zip(word_codes(len(words)), words, strict=True))
    lines = [line.split() for line in (tmp_path / "corpus").read_text().splitlines()]
    assert size == (sum(map(len, lines)), len(lines))
    real = Counter(tuple(spelling[code] for code in line) for line in lines if line[0] in spelling)
    assert real == Counter(map(tuple, lines_of(topical)))


def test_a_worker_s_share_draws_on_every_source(tmp_path):
    tokens = encode("first source\n" * 15_000 + "second origin\n" * 15_000, tmp_path)
    write_corpus(tokens, tmp_path / "corpus", 3, seed=0)
    first = word_codes(4)[tokens.vocabulary.words.index("first")]
    lines = [line for line in (tmp_path / "corpus").read_text().splitlines() if "~" not in line]
    shares = np.reshape([first in line for line in lines], (30, -1)).mean(axis=1)
    assert shares == pytest.approx(0.5, abs=0.07)


def test_codes_are_distinct_and_suffice_for_the_largest_vocabulary():
    codes = word_codes(20_000)
    assert len(set(codes)) == 20_000
    assert len({character for code in codes for character in code}) ** len(codes[0]) >= MAX_VOCABULARY


def test_lost_text_is_an_error(topical, monkeypatch):
    def understated(*arguments):
        size = write_corpus(*arguments)
        return size._replace(words=size.words // 2)

    monkeypatch.setattr(word2vec, "write_corpus", understated)
    with pytest.raises(GloveError, match="gensim read"):
        trained_on(topical, architecture="cbow", threads=1, **SMALL)
    assert not list(topical.path.parent.glob(".glove-scratch*"))


def test_words_that_gensim_would_split_keep_their_own_rows(tmp_path, runs):
    tokens = encode("a\u00a0b c\u2028d <unk> ~~~~ a\u00a0b rare\n" * 3 + "once\n", tmp_path, min_count=2)
    vectors, _ = trained_on(tokens, architecture="sg", threads=1, **SMALL)
    assert vectors.words == tokens.vocabulary.words
    assert "a\u00a0b" in vectors
    assert runs[0]["trained"] == 18


@pytest.mark.parametrize(
    "options",
    [
        {"architecture": "sg"},
        {"architecture": "cbow"},
        {"architecture": "sg", "hierarchical_softmax": True},
        {"architecture": "sg", "sample": 1e-2},
    ],
)
def test_words_of_one_topic_end_up_together(topical, options):
    vectors, _ = trained_on(topical, epochs=2, threads=2, **SMALL, **options)
    assert all(vectors.neighbours(word, 1)[0][0][:2] == word[:2] for word in vectors.words)


def test_context_vectors_come_too_and_cbow_has_its_own_rate(topical, runs):
    word, context = trained_on(topical, architecture="cbow", threads=1, **SMALL)
    model = runs[0]["model"]
    assert np.array_equal(word.matrix, model.wv.vectors) and np.array_equal(context.matrix, model.syn1neg)
    assert model.alpha == 0.05


def test_a_seed_repeats_on_one_thread(topical):
    first, again, other = (
        trained_on(topical, architecture="sg", seed=seed, threads=1, **SMALL).word.matrix
        for seed in (0, 0, 1)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_hierarchical_softmax_has_no_negatives_and_no_context_vectors(topical, runs):
    _, context = trained_on(topical, architecture="cbow", hierarchical_softmax=True, threads=1, **SMALL)
    assert runs[0]["model"].negative == 0
    assert not context.matrix.any()


def test_a_job_says_which_pass_it_is_in(topical, monkeypatch):
    said = []
    monkeypatch.setattr(word2vec, "note", said.append)
    trained_on(topical, architecture="cbow", epochs=2, threads=1, **SMALL)
    assert [line.split(" over ")[0] for line in said] == ["pass 1 of 2", "pass 2 of 2"]
