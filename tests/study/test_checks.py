import shutil
from pathlib import Path

import pytest
from host_samples import hosts
from study_samples import pending, put, work_of

from glove_benchmarks.study.forecast.checks import check
from glove_core.errors import GloveError

MINE = {"files": "my texts"}
BOTH = {"corpus": {"corpus": ["mine", "side"]}}


def checked(memory=64 << 30, **keys):
    return check(work_of(**keys), memory=memory, offline=False)


def test_an_unreachable_side_corpus_empties_only_its_own_cells(folder):
    keys = {"corpora": {"mine": MINE, "side": {"files": "https://host.invalid/a.txt"}}, "experiments": BOTH}
    left_out, notice = checked(**keys)
    assert list(left_out) == ["corpus/side"]
    assert "https://host.invalid/a.txt" in notice and f"put it at {folder}/cache/host.invalid/a.txt" in notice

    work = work_of(**keys).without(left_out)
    assert {job.corpus for job in pending(work) if job.corpus} == {"mine"}
    assert [run.corpus for run in work.plan.runs if run.id in work.plan.unavailable] == ["side"]

    put(folder / "cache/host.invalid/a.txt", "put there by hand")
    assert checked(**keys) == ({}, "")


def test_a_missing_main_corpus_stops_the_study_with_every_problem():
    with pytest.raises(GloveError, match=r"(?s)absent\.txt.*set ws353.*EN-WS-353.*Smaller studies: demo"):
        checked(corpora={"mine": {"files": "absent.txt"}}, similarity="ws353")


@pytest.mark.parametrize(
    ("free", "memory", "lack"), [(1 << 30, 1 << 40, "disk"), (1 << 50, 2 << 30, "memory")]
)
def test_a_corpus_that_does_not_fit_is_left_out_or_stops_the_study(monkeypatch, free, memory, lack):
    usage = shutil.disk_usage(".")._replace(free=free)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    put(Path("mirror/host.invalid/big.txt"), "text")
    corpora = {"mine": MINE, "side": {"files": {"at": "https://host.invalid/big.txt", "about": "50G"}}}
    left_out, notice = checked(memory, corpora=corpora, experiments=BOTH, dim=300)
    assert list(left_out) == ["corpus/side"] and f"of {lack}" in notice
    with pytest.raises(GloveError, match=f"(?s)cannot run.*of {lack}"):
        checked(memory, corpora=corpora, main_corpus="side", dim=300)


def test_a_broken_evaluation_file_is_found_before_any_training():
    put(Path("broken.conll"), "nothing O\nmarked O\n")
    with pytest.raises(GloveError, match=r"broken\.conll: no entity"):
        checked(ner={"train": "train.conll", "test": "broken.conll"})


@pytest.mark.parametrize(("fault", "left_out"), [(None, []), (503, []), (429, []), (404, ["corpus/side"])])
def test_a_host_is_asked_once_and_only_what_is_gone_is_left_out(folder, monkeypatch, fault, left_out):
    files = [f"https://host.invalid/{number}.txt" for number in range(50)]
    put(folder / "hosts/host.invalid/0.txt", "text")
    with hosts(folder / "hosts") as server:
        server.fault = lambda _: fault and (fault, {})
        for name, value in server.variables.items():
            monkeypatch.setenv(name, value)
        side = {"files": [{"at": file, "about": "1K"} for file in files]}
        assert list(checked(corpora={"mine": MINE, "side": side}, experiments=BOTH)[0]) == left_out
    assert len(server.requests) == 1


def test_a_check_in_full_refuses_a_set_that_a_run_would_leave_out():
    work = work_of(similarity=["pairs.tsv", {"name": "gone", "file": "https://host.invalid/gone"}])
    assert "set/gone" in check(work, memory=None, offline=False)[0]
    with pytest.raises(GloveError, match="set gone: its files could not be reached"):
        check(work, memory=None, offline=False, in_full=True)
