"""What study/workarounds.py assumes of Snakemake. The other files here meet `refusing` and `unwatched`."""

import re
import subprocess

import pytest
from study_samples import CHECKOUT, call, environment, put, snakemake, snakemake_command, write_study

from glove_core.machine.resources import total_memory


@pytest.mark.parametrize("options", ["-nc2", "-npj4", "--dryr", "--summary", "--dag"])
def test_a_run_that_only_looks_makes_no_online_check(tmp_path, options):
    write_study(tmp_path, corpora={"gone": {"files": "https://host.invalid/a.txt"}})
    assert "could not be reached" not in snakemake(tmp_path, "tiny", options)
    assert not (tmp_path / "results").exists()


def test_a_real_run_does(tmp_path):
    write_study(tmp_path, corpora={"gone": {"files": "https://host.invalid/a.txt"}})
    assert "could not be reached" in snakemake(tmp_path, "tiny", "-pc2", ok=False)


def test_local_jobs_share_this_machine_s_memory_or_what_the_user_gives(tmp_path):
    write_study(tmp_path)
    output = snakemake(tmp_path, "results/tiny/plan.json")
    assert (
        int(re.search(r"Provided resources:.*mem_mb=\D*(\d+)", output)[1]) == int(total_memory() * 0.9) >> 20
    )
    assert "of memory, and there is 500" in snakemake(tmp_path, "tiny", "--res", "mem_mb=500", ok=False)


@pytest.mark.parametrize("status", [0, 1])
def test_a_run_ends_without_waiting_out_the_span_of_its_rate_limit(status, tmp_path):
    rule = f'include: "{CHECKOUT}/Snakefile"\nrule own:\n    shell: "exit {status}"\n'
    put(tmp_path / "Snakefile", rule)
    command = snakemake_command("own", "--max-jobs-per-timespan", "9/1d", snakefile=tmp_path / "Snakefile")
    done = subprocess.run(command, cwd=tmp_path, env=environment(tmp_path), capture_output=True, timeout=120)
    assert done.returncode == status and b"localrule own" in done.stderr


# The checkpoint ends while `slow` has written its output and is still running.
OVERLAP = """
checkpoint choose:
    output: "choice"
    shell: "until [ -e listing ]; do sleep 0.1; done; touch choice"

rule slow:
    output: "listing"
    shell: "touch listing; until grep -qs 'Updating checkpoint' .snakemake/log/*; do sleep 0.1; done; sleep 1"

rule own:
    input: ancient("listing"), lambda _: checkpoints.choose.get().output
    output: "target"
    shell: "touch target"
"""


def test_a_checkpoint_that_ends_beside_a_running_job_loses_no_target(tmp_path):
    put(tmp_path / "Snakefile", f'include: "{CHECKOUT}/Snakefile"\n{OVERLAP}')
    call(snakemake_command("target", snakefile=tmp_path / "Snakefile"), tmp_path)
    assert (tmp_path / "target").exists()
