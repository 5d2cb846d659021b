"""Skip-gram and CBOW on tiles, held to plain NumPy and to word2vec's expected weights."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from core_samples import encode, every_kernel, zipf_lines
from scipy.special import expit

from glove_core import GloveError, mixing
from glove_core.hashing import draw, stream
from glove_core.machine.parallel import Team
from glove_core.machine.simd import fastest_lanes
from glove_core.settings import Word2vecSettings
from glove_core.tokens import LINE_END
from glove_core.train import training, word2vec
from glove_core.train.cbow import MOST_SHIFT
from glove_core.train.negative_sampling import LOT
from glove_core.train.noise import groups_in, noise_slots
from glove_core.train.parameters import CONTEXT, VALUES, WORD
from glove_core.train.training import TRAINERS, Training, train
from glove_core.train.windows import frame

both_methods = pytest.mark.parametrize("method", ["sg", "cbow"])


@pytest.fixture(scope="module")
def tokens(tmp_path_factory):
    return encode(tmp_path_factory.mktemp("tokens"), zipf_lines(60, 150))


def prepared(tokens, settings, lanes):
    """A trainer whose rows are large enough for every term to count, and the first stretch of its text."""
    trainer = TRAINERS[settings.method](tokens, settings, lanes, None)
    for side in WORD, CONTEXT:
        rows = np.random.default_rng(side).normal(0, 0.4, (len(tokens.vocabulary), settings.dim + 1))
        trainer.parameters.put(side, VALUES, np.s_[:], rows)
    return trainer, trainer._read((0, 0))


def by_slot(trainer):
    """Copies of the words' and the contexts' rows."""
    return trainer.parameters.array[:, :, : trainer._settings.dim].astype(float)


def train_one_batch(trainer, text, rate, key):
    with Team(1) as team:
        starts = trainer._sort_pairs(text, 0, len(text), team)
        trainer._train_tiles(starts, np.float32(rate), key, team, np.zeros((4, 8)))


def window(text, centre):
    left, right = int(text["left"][centre]), int(text["right"][centre])
    return [place for place in range(centre - left, centre + right + 1) if place != centre]


def plain_pull(read, moved, contexts, group, rate, paces):
    """The words' rows are taken from `read` and updated in `moved`."""
    for (i, j), step in zip(group, [rate * expit(-read[i] @ contexts[j]) for i, j in group], strict=True):
        moved[i], contexts[j] = (
            moved[i] + step * paces[0][i] * contexts[j],
            contexts[j] + step * paces[1][j] * read[i],
        )


def plain_push(read, moved, contexts, group, drawn, rate, paces):
    words, answers = np.array(group).T
    for others in np.split(drawn, range(LOT, len(drawn), LOT)):
        steps = -rate * expit(read[words] @ contexts[others].T) * (answers[:, None] != others)
        for half in slice(0, 4), slice(4, 8):
            pushes = np.zeros_like(read[words[half]])
            for j, column in zip(others, steps[half].T, strict=True):
                pushes += column[:, None] * contexts[j]
                contexts[j] += paces[1][j] * column @ read[words[half]]
            np.add.at(moved, words[half], pushes * paces[0][words[half], None])


def plain_tile(words, contexts, pairs, block, noise, rate, key, paces):
    own = [pair for pair in pairs if pair[1] // noise.aliases.shape[1] == block]
    groups, pulls = -(-len(pairs) // 8), -(-len(own) // 8)
    first, stop = groups_in(noise, block, groups, key)
    drawn = noise_slots(noise, block, first, stop, key).reshape(-1, noise.negatives)
    turns = [(number * (stop - first), 0, number) for number in range(pulls)]
    for _, is_push, number in sorted(turns + [(number * pulls, 1, number) for number in range(stop - first)]):
        if is_push:
            plain_push(
                words, words, contexts, pairs[(first + number) % groups :: groups], drawn[number], rate, paces
            )
        else:
            plain_pull(words, words, contexts, own[number::pulls], rate, paces)


@every_kernel
@pytest.mark.parametrize("negatives", [3, LOT + 2])
def test_skipgram_equals_a_plain_version(tokens, lanes, negatives):
    trainer, text = prepared(tokens, Word2vecSettings(dim=21, window=3, negatives=negatives, sample=0), lanes)
    (w, c), key, tiling = by_slot(trainer), stream(7), trainer._tiling
    paces = np.zeros(tiling.slots)
    paces[tiling.slot_of_word] = word2vec.paces(tokens.vocabulary.counts, tiling.blocks)
    assert tiling.blocks == 4
    assert 0 < paces[tiling.slot_of_word[0]] < 1

    slots = text["slot"].tolist()
    pairs = [(slots[place], slots[centre]) for centre in range(len(text)) for place in window(text, centre)]
    pairs.sort(key=lambda pair: pair[1] // tiling.rows)
    for turn in range(4):
        for block in range(4):
            of_block = [pair for pair in pairs if pair[0] // tiling.rows == block]
            column, own_key = block ^ turn ^ int(key) % 4, np.uint64(draw(key, block))
            plain_tile(w, c, of_block, column, trainer._noise, 0.05, own_key, (paces, paces))
    train_one_batch(trainer, text, 0.05, key)
    assert by_slot(trainer) == pytest.approx(np.array([w, c]), abs=1e-4)


@every_kernel
def test_cbow_equals_a_plain_version(tokens, lanes):
    settings = Word2vecSettings(dim=70, window=3, negatives=3, sample=0, method="cbow")
    trainer, text = prepared(tokens, settings, lanes)
    (w, c), slots, step = by_slot(trainer), text["slot"], trainer._step_tokens()
    assert trainer._tiling.blocks > 1
    assert len(text) > 3 * step
    limited = set()

    for number, start in enumerate(range(0, len(text), step)):
        centres = range(start, min(start + step, len(text)))
        averages = np.array([w[slots[window(text, centre)]].mean(axis=0) for centre in centres])
        errors, whole = np.zeros_like(averages), (np.ones(step), np.ones(len(c)))
        pairs, noise = list(enumerate(slots[centres].tolist())), trainer._noise
        key, rate = np.uint64(draw(stream(0, word2vec._NOISE, 0, 0), number)), 0.05 - 0.04 * start / len(text)
        for block in range(trainer._tiling.blocks):
            groups = -(-len(pairs) // 8)
            first, stop = groups_in(noise, block, groups, key)
            for lap in 0, groups:
                passage = pairs[8 * max(first - lap, 0) : 8 * max(stop - lap, 0)]
                if not passage:
                    continue
                pushes, own_key = -(-len(passage) // 8), np.uint64(draw(key, passage[0][0] + min(start, 3)))
                for group, drawn in enumerate(noise_slots(noise, block, 0, pushes, own_key).reshape(-1, 3)):
                    plain_push(averages, errors, c, passage[group::pushes], drawn, rate, whole)
            own = [pair for pair in pairs if pair[1] // trainer._tiling.rows == block]
            for group in range(pulls := -(-len(own) // 8)):
                plain_pull(averages, errors, c, own[group::pulls], rate, whole)
        updates, reached = np.zeros_like(w), slots[max(start - 3, 0) : centres.stop + 3]
        for centre, error in zip(centres, errors, strict=True):
            np.add.at(updates, slots[window(text, centre)], error)
        shifts = np.linalg.norm(updates, axis=1) * np.bincount(reached, minlength=len(w)) / len(reached)
        limited |= {*(shifts[shifts > 0] > MOST_SHIFT)}
        w += updates * MOST_SHIFT / shifts.clip(min=MOST_SHIFT)[:, None]
    assert limited == {True, False}
    trainer._train(text, (0.05, 0.01), (0, 0), Team(1))
    assert by_slot(trainer) == pytest.approx(np.array([w, c]), abs=2e-4)


def test_each_word_meets_each_noise_word_with_word2vec_s_expected_weight(tmp_path):
    # Words are axes and contexts start at zero, so a context's row adds up its steps with each word.
    tokens, rate, draws = encode(tmp_path, zipf_lines(60, 90)), 1e-7, 600
    trainer, text = prepared(
        tokens, Word2vecSettings(dim=90, window=2, negatives=4, sample=0), fastest_lanes()
    )
    parameters, tiling, size = trainer.parameters, trainer._tiling, len(tokens.vocabulary)
    parameters.put(WORD, VALUES, np.s_[:], np.eye(size, 91))
    parameters.put(CONTEXT, VALUES, np.s_[:], np.zeros((size, 91)))
    for number in range(draws):
        train_one_batch(trainer, text, rate, stream(number))

    pairs, ids, counts = np.zeros((size, size)), tiling.word_of_slot[text["slot"]], tokens.vocabulary.counts
    for centre in range(len(text)):
        np.add.at(pairs, (ids[window(text, centre)], ids[centre]), 1)
    steps = parameters.get(CONTEXT, VALUES, np.s_[:])[:, :size].T / word2vec.paces(counts, tiling.blocks)
    met = pairs - steps / (rate / 2 * draws)
    expected = 4 * (pairs.sum(axis=1, keepdims=True) - pairs) * counts**0.75 / (counts**0.75).sum()
    assert met[:8, :8] == pytest.approx(expected[:8, :8], rel=0.05)
    assert met.sum(axis=1) == pytest.approx(expected.sum(axis=1), rel=0.02)
    assert met.sum(axis=0) == pytest.approx(expected.sum(axis=0), rel=0.08)


def test_a_window_reaches_any_distance_equally_often_and_stays_in_its_line():
    ids = np.array([0] * 5000 + [LINE_END, 0, LINE_END, 0, 0, LINE_END], np.uint32)
    text = frame(ids, np.zeros(1, np.uint32), 1, 5, stream(1))
    assert Counter(text["left"][5:5000].tolist()) == pytest.approx(dict.fromkeys(range(1, 6), 1000), rel=0.1)
    assert (text["left"][5:4995] == text["right"][5:4995]).all()
    assert text[["left", "right"]][5000:].tolist() == [(0, 1), (1, 0)]
    assert text["right"][4999] == text["left"][0] == 0


@both_methods
def test_bytes_depend_on_the_seed_and_not_on_threads(tmp_path, monkeypatch, method):
    tokens = encode(tmp_path, zipf_lines(2000, 3000))
    monkeypatch.setattr(training, "usable_threads", lambda threads: threads)
    one, two, five, reseeded = (
        train(
            tokens, Word2vecSettings(dim=20, epochs=2, sample=1e-4, seed=seed, method=method), threads=threads
        )
        for threads, seed in [(1, 0), (2, 0), (5, 0), (1, 1)]
    )
    assert one._parameters.tiling.blocks > 5
    assert one.costs == two.costs == five.costs != reseeded.costs
    assert len({model.vectors("all").matrix.tobytes() for model in (one, two, five)}) == 1


@both_methods
def test_a_run_resumes_in_the_middle_of_a_pass(tokens, tmp_path, monkeypatch, method):
    monkeypatch.setattr(mixing, "STRETCH", 200)
    monkeypatch.setattr(mixing, "PIECE", 50)
    settings, save = Word2vecSettings(dim=8, epochs=3, sample=0.01, method=method), Training.save
    options = {"checkpoint": tmp_path / "checkpoint", "checkpoint_seconds": 0}

    def save_and_stop(run):
        save(run)
        if run.model().iteration == 1 and run.trainer.position > 300:
            raise KeyboardInterrupt

    monkeypatch.setattr(Training, "save", save_and_stop)
    with pytest.raises(KeyboardInterrupt):
        train(tokens, settings, **options)
    monkeypatch.setattr(Training, "save", save)
    with pytest.raises(GloveError, match=r"other epochs.*--decay 0"):
        train(tokens, replace(settings, epochs=4), **options)
    resumed, unbroken = train(tokens, settings, **options), train(tokens, settings)
    assert resumed.costs == unbroken.costs
    assert resumed.vectors("all").matrix.tobytes() == unbroken.vectors("all").matrix.tobytes()


@both_methods
def test_words_of_one_topic_become_neighbours(tmp_path, method):
    topics = [[f"{word}-{number % 4}" for word in line] for number, line in enumerate(zipf_lines(2000, 30))]
    model = train(encode(tmp_path, topics), Word2vecSettings(dim=16, epochs=3, sample=0, method=method))
    vectors = model.vectors()
    assert (vectors.matrix == model.vectors("word").matrix).all()
    assert all(near[-1] == word[-1] for word in vectors.words for near, _ in vectors.neighbours(word, 5))


@both_methods
@pytest.mark.parametrize("lines", [[["a", "a"]], [["a"], ["b", "a"]], [["a"] * 5000 + ["b"]]])
def test_the_least_corpora_give_finite_vectors(tmp_path, method, lines):
    model = train(encode(tmp_path, lines), Word2vecSettings(dim=3, epochs=2, sample=0, method=method))
    assert np.isfinite(model.vectors("all").matrix).all()


@both_methods
def test_a_text_with_no_pair_is_refused(tmp_path, method):
    with pytest.raises(GloveError, match="no two words of the vocabulary occur together"):
        train(encode(tmp_path, [["a"], ["b"], ["a"]]), Word2vecSettings(dim=3, sample=0, method=method))


@both_methods
def test_subsampling_may_empty_a_pass_but_not_all_of_them(tmp_path, method):
    tokens = encode(tmp_path, [["a", "b", "c"]] * 2)
    model = train(tokens, Word2vecSettings(dim=3, epochs=40, sample=0.02, method=method))
    assert len(set(model.costs)) < 30  # an empty pass repeats the cost before it
    assert min(model.costs) > 1
    assert model.vectors("context").matrix.any(axis=1).all()
    with pytest.raises(GloveError, match="subsampling left no two words"):
        train(tokens, Word2vecSettings(dim=3, sample=1e-9, method=method))


@both_methods
@pytest.mark.parametrize(("negatives", "sample"), [(5, 0), (5, 1e-3), (100, 0), (100, 1e-3)])
def test_a_text_with_bursts_trains_steadily(tmp_path, method, negatives, sample):
    lines = zipf_lines(3000, 3000)
    for number in range(0, len(lines), 100):  # like a table, which repeats a few words of its own
        lines[number] = [f"cell{number}-{column}" for column in range(3)] * 30
    settings = Word2vecSettings(dim=32, epochs=2, negatives=negatives, sample=sample, method=method)
    model = train(encode(tmp_path, lines), settings)
    assert model.costs[1] < model.costs[0] < (1 + negatives) * np.log(2)
    assert np.linalg.norm(model.vectors("all").matrix, axis=1).max() < 15


def test_a_run_that_predicts_far_worse_than_blank_vectors_stops(tokens, monkeypatch):
    monkeypatch.setattr(word2vec.Word2vecTrainer, "_end_pass", lambda *_: 8)
    with pytest.raises(GloveError, match=r"the cost went from 4.159 to 8"):
        train(tokens, Word2vecSettings(dim=10, epochs=1))


@both_methods
def test_a_wild_rate_stops_the_run(tokens, method):
    with pytest.raises(GloveError, match="diverged in iteration 1"):
        train(tokens, Word2vecSettings(dim=10, sample=0, eta=1e3, method=method))
