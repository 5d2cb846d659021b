"""kill -9 at random moments. GLOVE_TEST_KILLS=20 makes it a long test."""

import os
import random
import subprocess
import time
from contextlib import suppress

import psutil
import pytest
from study_samples import RUN, call, environment, quick_jobs, snakemake, write_study

from glove_benchmarks.records import RunRecord

KILLS = int(os.environ.get("GLOVE_TEST_KILLS", "1"))
STUDY = {"ner": None, "checkpoint_seconds": 0, "models": {"glove": {"params": {"iterations": 400}}}}


def write(folder):
    others = dict.fromkeys(["svd", "svd-s", "svd-l", "cbow", "sg"])
    return write_study(folder, **STUDY | {"models": STUDY["models"] | others})


def outcome(folder):
    work = folder / "results/tiny/work"
    files = [
        *work.glob("corpora/*/tokens"),
        *work.glob("counts/*/counts"),
        *work.glob("models/glove/*/[wc]o[rn]*"),
    ]
    [record] = folder.glob("results/tiny/records/words/*")
    assert len(files) == 4
    return {path.name: path.read_bytes() for path in files}, RunRecord.load(record).scores


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    write(folder)
    call(RUN, folder, **quick_jobs())
    return outcome(folder)


def start(folder):
    write(folder)
    with (folder / "console.txt").open("w") as console:
        return psutil.Popen(
            RUN, cwd=folder, env=environment(folder), stdout=console, stderr=subprocess.STDOUT
        )


def wait_for(process, happened):
    while not happened() and process.poll() is None:
        time.sleep(0.002)


def family(process):
    """The run and all that it started, stopped so that none can start another."""
    stopped = set()
    with suppress(psutil.NoSuchProcess):
        while fresh := {process, *process.children(recursive=True)} - stopped:
            stopped |= fresh
            for member in fresh:
                with suppress(psutil.NoSuchProcess):
                    member.suspend()
    return stopped


def kill(members):
    for member in members:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    psutil.wait_procs(members, timeout=5)


def finish(folder):
    call(RUN, folder, **quick_jobs())
    assert not [*folder.rglob(".glove-scratch-*"), *folder.rglob("*.checkpoint")]
    return outcome(folder)


def test_glove_resumes_from_its_checkpoint(tmp_path, expected):
    process = start(tmp_path)
    wait_for(process, lambda: any(tmp_path.glob("results/tiny/work/models/glove/*/*.checkpoint")))
    members = family(process)
    try:
        assert "the study tiny is running" in call(RUN, tmp_path, ok=False)
        # A second Snakemake, with another study under the same name, is refused and changes nothing.
        before = {path: path.read_bytes() for path in tmp_path.glob("results/**/*") if path.is_file()}
        write_study(tmp_path / "other", dim=4)
        second = snakemake(tmp_path, "--config", "study=other/tiny.yaml", ok=False)
        assert "the study tiny is running" in second
        assert "the study tiny is running" in call([*RUN[:3], "clean", "tiny"], tmp_path, ok=False)
        assert before == {path: path.read_bytes() for path in tmp_path.glob("results/**/*") if path.is_file()}
    finally:
        kill(members)
    assert finish(tmp_path) == expected
    [log] = tmp_path.glob("results/tiny/logs/glove/*")
    assert "resuming after iteration" in log.read_text()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(KILLS))
def test_the_same_command_finishes_after_a_kill(tmp_path, expected, seed):
    rng, process = random.Random(seed), start(tmp_path)
    jobs = rng.randrange(8)
    wait_for(process, lambda: (tmp_path / "console.txt").read_text().count("    jobid: ") > jobs)
    time.sleep(rng.uniform(0, 1.5))
    kill(family(process))
    assert finish(tmp_path) == expected
