"""What the paper study's jobs ask of a cluster."""

import re

import pytest
from study_samples import CHECKOUT, pending, snakemake

from glove_benchmarks.study.file.loading import load_study
from glove_benchmarks.study.forecast import costs
from glove_benchmarks.study.forecast.estimate import forecast
from glove_benchmarks.study.forecast.resources import megabytes, minutes, threads
from glove_benchmarks.study.work import Work


@pytest.fixture
def work():
    return Work.of(load_study(CHECKOUT / "workflow/studies/paper.yaml"))


def test_a_time_limit_allows_for_the_disk_and_grows_with_each_attempt(work):
    counting = work.table.descriptions["commoncrawl"].counting
    gather, shards = (
        costs.counting_all(counting),
        costs.count_shards(counting) * costs.counting_shard(counting).disk,
    )
    assert minutes(gather, 16, 1) * 60 > (shards + gather.disk) / 100e6 > 3600
    assert minutes(gather, 16, 3) == 4 * minutes(gather, 16, 1)
    assert megabytes(gather, 1) < megabytes(gather, 2) < megabytes(gather, 3) == megabytes(gather, 6)


def test_no_job_asks_for_more_than_the_queue_allows(tmp_path):
    output = snakemake(tmp_path, "results/paper/tables/table3.md", "-n", "--config", "max_minutes=720")
    assert max(map(int, re.findall(r"runtime=(\d+)", output))) == 720


def test_the_forecast_counts_scratch_files_for_the_jobs_that_run_together(work):
    job = next(job for job in pending(work) if job.cost.engine == "gensim" and not job.timing_threads)
    assert job.cost.scratch > 20e9 and threads(job.cost) == 12
    for cores, together in (12, 1), (32, 2):
        disk = forecast([job] * 3, cores, {"glove": 1})["total"].disk
        assert disk == pytest.approx(3 * job.cost.disk + together * job.cost.scratch)
