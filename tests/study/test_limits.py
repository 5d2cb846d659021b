"""What the paper study's jobs ask of a cluster."""

import re
from dataclasses import replace

import pytest
from study_samples import CHECKOUT, pending, simulated, snakemake

from glove_benchmarks.study.file.loading import load_study
from glove_benchmarks.study.forecast import costs
from glove_benchmarks.study.forecast.resources import Node, megabytes, minutes, threads
from glove_benchmarks.study.forecast.simulation import peak_disk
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
    first, second, third, sixth = (megabytes(gather, 8, Node.of(32), attempt) for attempt in (1, 2, 3, 6))
    assert first < second < third == sixth


def test_buffers_take_the_job_s_share_of_the_node(work):
    cost = costs.counting_shard(work.table.descriptions["commoncrawl"].counting)
    assert [megabytes(cost, 8, Node(32, size << 30)) >> 10 for size in (32, 64)] == [8, 16]
    assert megabytes(cost, 8, Node(32, 1 << 40)) == megabytes(cost, 8, Node(32, 1 << 41))


def test_the_merge_of_a_crawl_fits_a_day_s_queue_at_the_first_attempt(work):
    assert minutes(costs.merging(work.table.descriptions["commoncrawl"].counting.corpus), 1, 1) < 24 * 60


@pytest.mark.slow
def test_no_job_asks_for_more_than_the_queue_allows(tmp_path):
    output = snakemake(tmp_path, "results/paper/tables/table3.md", "-n", "--config", "max_minutes=720")
    assert max(map(int, re.findall(r"runtime=(\d+)", output))) == 720


def test_the_forecast_counts_scratch_files_for_the_jobs_that_run_together(work):
    job = next(job for job in pending(work) if job.cost.engine == "gensim" and not job.timing_threads)
    assert job.cost.scratch > 1e9 and threads(job.cost) == 8
    copies = [replace(job, output=job.output / name) for name in "abc"]
    for cores, together in (8, 1), (32, 3):
        assert peak_disk(simulated(copies, cores)) == pytest.approx(
            3 * job.cost.disk + together * job.cost.scratch
        )
