import json

import pytest
from core_samples import as_text, zipf_lines

from glove_benchmarks.speed import races
from glove_benchmarks.speed.benchmark import run_benchmark
from glove_benchmarks.speed.contenders import STANFORD_PROGRAMS, Setup, find_stanford, measure_stanford
from glove_core.errors import GloveError, GloveWarning

TRAINER = """
echo 'x_max: 10.000000' >&2
echo '01/01/20 - 01:00.00PM, iter: 001, cost: 0.500000' >&2
echo '01/01/20 - 01:00.01PM, iter: 002, cost: 0.250000' >&2
echo 'a 1 2' > vectors.txt
"""


@pytest.fixture
def setup(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GLOVE_MIRROR", str(tmp_path))
    monkeypatch.setenv("GLOVE_CACHE", str(tmp_path / "cache"))
    corpus = tmp_path / "corpus.txt"
    corpus.write_text(as_text(zipf_lines(50, 30)))
    return Setup(corpus, 1, 5, 10, dim=8, iterations=2, wide_dim=16, wide_iterations=2, threads=1)


def squeezed(table):
    return " ".join(table.split())


def stand_in(folder, trainer=TRAINER):
    """Scripts with the names of Stanford's programs. All but the trainer copy their input."""
    (folder / "build").mkdir(parents=True)
    for program in STANFORD_PROGRAMS:
        script = folder / "build" / program
        script.write_text("#!/bin/sh\n" + (trainer if program == "glove" else "cat"))
        script.chmod(0o755)
    return folder


def test_every_stage_of_both_contenders_is_measured(setup, tmp_path):
    with pytest.warns(GloveWarning, match="analogies are not scored"):
        results = run_benchmark(setup, [stand_in(tmp_path / "peer")])
    ours, peer = json.loads(results.to_json())["contenders"]
    assert list(ours["iteration"]) == list(peer["iteration"]) == ["8", "16"]
    assert (peer["cost"], peer["disk_bytes"]) == (0.25, 3 * setup.corpus.stat().st_size)
    assert peer["ratios"] == {name: peer["seconds"][name] / ours["seconds"][name] for name in ours["seconds"]}
    assert f"| final cost | {ours['cost']:.6f} | 0.250000 |" in squeezed(results.to_markdown())


@pytest.mark.parametrize(
    ("trainer", "message"),
    [("echo 'no memory' >&2; exit 3", "status 3: no memory"), ("true", "0 of 2 iterations")],
)
def test_a_peer_that_fails_gets_no_time(setup, tmp_path, trainer, message):
    with pytest.raises(GloveError, match=message):
        measure_stanford("peer", find_stanford(stand_in(tmp_path / "peer", trainer)), setup, tmp_path)


def test_a_race_scores_both_sides_and_gives_the_ratio_of_their_times(setup, tmp_path, monkeypatch):
    sets = {"msr": "w0 w1 w2 w3\nw4 w5 w6 w7\n", "men": "".join(f"w{n} w{n + 1} {n}\n" for n in range(9))}
    for name, text in sets.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr("glove_benchmarks.tasks.task.Task.locate", lambda _, name: [tmp_path / name])
    [race] = found = races.run_races(setup, ["cbow"], 1, None)
    assert race.ratio == race.peer.seconds[0] / race.ours.seconds[0]
    assert race.ours.men != race.peer.men
    assert f"| gensim | {race.peer.seconds[0]:.1f} | {race.peer.quality:.1f} (" in squeezed(
        races.race_table(found)
    )


def test_a_folder_without_the_programs_is_refused(setup, tmp_path):
    with pytest.raises(GloveError, match="Run make"):
        run_benchmark(setup, [tmp_path])
