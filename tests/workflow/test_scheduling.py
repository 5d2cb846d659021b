"""Snakemake sleeps while it waits for a job, so that the job has the cores."""

import pytest
from study_samples import CHECKOUT, call, put, snakemake_command, write_study

SNAKEFILE = f"""
include: {str(CHECKOUT / "workflow/Snakefile")!r}

onstart:
    limiter = workflow.scheduler.job_rate_limiter
    print("jobs a second:", limiter.max_jobs if limiter else "any")
"""


@pytest.mark.parametrize(("options", "limit"), [([], "any"), (["--max-jobs-per-timespan", "7/1s"], "7")])
def test_only_a_rate_limit_that_the_user_chose_is_kept(tmp_path, options, limit):
    write_study(tmp_path)
    snakefile = put(tmp_path / "Snakefile", SNAKEFILE)
    output = call(snakemake_command("results/tiny/plan.json", *options, snakefile=snakefile), tmp_path)
    assert f"jobs a second: {limit}\n" in output
