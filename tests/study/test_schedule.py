"""Milestones, the rule by which jobs start, and the paper study's simulated run."""

import pytest
from study_samples import models_of, only, simulated, work_of

from glove_benchmarks.study.file.loading import BUILT_IN, load_study
from glove_benchmarks.study.file.schema import RunOptions
from glove_benchmarks.study.forecast.jobs import milestones_jobs
from glove_benchmarks.study.forecast.schedule import CORES, Place, Request, choose
from glove_benchmarks.study.forecast.simulation import core_seconds, end, peak_disk
from glove_benchmarks.study.milestones import milestones
from glove_benchmarks.study.work import Work
from glove_core.errors import GloveError


def paper(**options):
    return Work.of(load_study(BUILT_IN / "paper.yaml", RunOptions(**options)))


@pytest.fixture(scope="module")
def planned():
    return milestones_jobs(milestones(paper()), done_too=True)


def ends(spans):
    return [end([span for span in spans if span.job.milestone == number]) for number in range(3)]


def chosen(free, *ready, running=()):
    requests = [Request(n, Place((n,), **place), {CORES: cores}) for n, (cores, place) in enumerate(ready)]
    return [request.job for request in choose(requests, running, {CORES: free})]


def test_only_short_jobs_pass_a_job_that_waits_for_cores():
    assert chosen(4, (8, {}), (2, {"is_long": True}), (2, {})) == [2]
    assert chosen(12, (8, {}), (2, {"is_long": True}), (2, {})) == [0, 1, 2]


def test_a_long_job_leaves_the_cores_free_for_what_an_earlier_milestone_prepares():
    later = (2, {"is_long": True, "milestone": 1})
    assert chosen(30, later, running=[Place(kind="preparation")]) == []
    assert chosen(30, later, running=[Place(), Place(kind="download", milestone=2)]) == [0]


def test_a_later_download_waits_for_the_earlier_ones_and_for_no_core():
    later = (0, {"kind": "download", "milestone": 2})
    assert chosen(8, later, running=[Place(kind="download")]) == []
    assert chosen(0, (8, {}), later) == [1]


def test_the_paper_s_tables_come_early_and_the_cores_stay_busy(planned):
    spans = simulated(planned, 32)
    tables, figures, crawl = ends(spans)
    assert len(spans) == len(planned) and 5 * tables < crawl and tables < figures < crawl
    assert core_seconds(spans, 32) > 0.8 * 32 * crawl
    assert {job.corpus for job in planned if job.milestone < 2}.isdisjoint({"commoncrawl"})


def test_a_simulated_job_follows_its_inputs_and_the_cores_are_never_overdrawn(planned):
    spans = simulated(planned, 32)
    ended = {span.job.output: span.end for span in spans}
    assert all(ended[need] <= span.start for span in spans for need in span.job.needs)
    for now in {span.start for span in spans}:
        assert sum(job.held_cores(32) for job, start, stop in spans if start <= now < stop) <= 32


def test_a_slow_line_holds_up_only_the_crawl(planned):
    fast, slow = (ends(simulated(planned, 32, download_rate=rate)) for rate in (100e6, 10e6))
    assert slow[1] < fast[1] + 3600 and slow[2] > 700e9 / 10e6 > fast[2]


def test_the_forecast_follows_cores_and_speed(planned):
    few, many = (end(simulated(planned, cores)) for cores in (8, 32))
    assert 3 < few / many < 5 and 1.9 < end(simulated(planned, 8, slowness=2)) / few < 2.1


def test_shards_leave_the_disk_when_they_are_gathered(planned):
    spans = simulated([job for job in planned if job.milestone < 2], 32)
    kept = sum(job.cost.disk for job, _, _ in spans if not job.shard_of)
    assert kept < peak_disk(spans) < sum(job.cost.disk for job, _, _ in spans)


def test_a_search_s_rounds_are_simulated_one_after_another():
    model = {"select": {"x_max": {"from": 2, "to": 200}}}
    selection = {"similarity": {"name": "dev", "file": "https://host.invalid/dev"}, "trials": 12}
    work = work_of(models=only(glove=model), selection=selection, ner=None)
    spans = simulated(milestones_jobs(milestones(work)), 32)
    assert len({span.start for span in spans if span.job.stage == "glove"}) == 3


def test_only_corpora_takes_what_needs_no_other_corpus():
    part = paper(only_corpora="wiki-news")
    assert {job.corpus for job in milestones_jobs(milestones(part))} == {"wiki-news", None}
    assert {"discrete", "cbow-100B"} <= {row.run.model for row in part.to_make if row.part != "corpus"}
    with pytest.raises(GloveError, match="no run on gigaword"):  # Figure 3's, which shares its questions
        paper(only_corpora="gigaword")
    with pytest.raises(GloveError, match="Did you mean 'wiki-news'"):
        paper(only_corpora="wikinews")


@pytest.mark.parametrize(("sample", "threads"), [(0, 2), (1e-4, 8)])
def test_figure_4_has_as_many_threads_as_all_its_methods_can_use(sample, threads):
    timed = {"iterations": {"models": "glove"}, "passes": {"models": "cbow"}}
    cbow = {"params": {"engine": "tiled", "sample": sample}}
    work = work_of(models=only(glove={}, cbow=cbow), experiments=timed, timing_threads="all")
    assert [model.timing_threads for model in models_of(work) if model.timing_threads] == [threads] * 2
