"""All that leans on how Snakemake works inside, because nothing that it documents would serve.

The tests in tests/workflow/ fail if a release of Snakemake changes one of these.
"""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from glove_core.errors import GloveError
from glove_core.machine.resources import total_memory

from .forecast.resources import usable
from .forecast.schedule import CORES

REFUSED = 2  # the exit status when no job has started

Workflow = Any  # the object of that name in a Snakefile


def runs_jobs(workflow: Workflow) -> bool:
    """False for a dry run, --dag, --summary and their like, which must stay offline and change nothing.

    `onstart` tells the same, but too late: what the online checks find shapes the graph of jobs.
    """
    return workflow.executor_plugin is not None and not (workflow.dryrun or workflow.touch)


def local_cores(workflow: Workflow) -> int | None:
    """The cores that the jobs share. None if they go to a cluster, or are not run at all."""
    return workflow.cores if runs_jobs(workflow) and workflow.local_exec else None


def is_dry_run(workflow: Workflow) -> bool:
    return workflow.executor_plugin is not None and workflow.dryrun


def given_cores(workflow: Workflow) -> int | None:
    """Those of --cores, also in a dry run. None for a cluster, where there are nodes to count."""
    if is_dry_run(workflow) and workflow.resource_settings.nodes is None:
        return workflow.resource_settings.cores
    return local_cores(workflow)


def limit_local_memory(workflow: Workflow) -> int | None:
    """Limits local jobs to this machine's memory unless the user set a limit, and returns it in bytes.

    Snakemake sets no limit itself. One in a profile would cap a cluster's jobs at the login node's memory.
    """
    if not local_cores(workflow):
        return None
    given = workflow.global_resources.get("mem_mb").value
    if given is None:
        given = usable(total_memory()) >> 20
        workflow.register_resource("mem_mb", given)
    return int(given) << 20


def schedule_with(workflow: Workflow, select: Callable[[Any, Any, dict[str, int]], list[Any]]) -> None:
    """Lets `select` choose among the ready jobs, given the running ones and the free resources.

    Snakemake finds a scheduler plugin only in a package of its own, and not in an editable install.
    """
    scheduler = workflow.scheduler
    scheduler.resources[CORES] += 1  # with none free it would ask nobody, and a download needs none
    scheduler._job_selector = lambda ready, _remaining, free, _sizes: select(
        ready, scheduler.running, free | {CORES: free[CORES] - 1}
    )


def look_past_ancient_files() -> None:
    """Makes Snakemake ask of every job whether it must run.

    It does not ask of those that follow a job that must, and then an `ancient` file that exists keeps it from
    reaching them (snakemake#4166). If a checkpoint ended just as such a file was written, the run would
    succeed without its targets.
    """
    from snakemake.dag import DAG

    update = DAG.update_needrun

    async def update_every_job(dag: Any, create_inventory: bool = False) -> None:
        dag.bfs = lambda *_: ()  # it serves here only to list the jobs that are not asked
        try:
            await update(dag, create_inventory)
        finally:
            del dag.bfs

    DAG.update_needrun = update_every_job


def cancel_timers() -> None:
    """Lets a finished run end without waiting out the span of the profile's `max-jobs-per-timespan`.

    Snakemake leaves a timer of that length behind each job, and has no option that turns its rate limit off.
    """
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()


def catch_failures(
    workflow: Workflow,
    folder: str,
    begin: Callable[[Any], None],
    excuse: Callable[[Any, Exception, Any], bool],
) -> None:
    """Lets a job that writes in this folder succeed with empty outputs, if `excuse` accepts its failure.

    Snakemake runs nothing that follows a failed job, and a user's rule should need no line for this.
    """

    from snakemake.io import is_flagged

    def catching(run: Callable[..., None]) -> Callable[..., None]:
        def job(input: Any, output: Any, params: Any, wildcards: Any, *more: Any) -> None:
            begin(wildcards)
            try:
                run(input, output, params, wildcards, *more)
            except Exception as error:
                _threads, _resources, log, *_ = more
                if not excuse(wildcards, error, log):
                    raise
                for path in output:
                    if is_flagged(path, "directory"):
                        Path(path).mkdir(exist_ok=True)
                    else:
                        Path(path).write_bytes(b"")

        return job

    plain_end = folder.rpartition("}")[2]  # a rule's wildcards have their constraints written out
    for rule in workflow.rules:
        if any(f"{plain_end}/" in str(path) for path in rule.output):
            rule.run_func = catching(rule.run_func)


def unwatched(value: Callable[[Any], Any]) -> Callable[[Any, Any], Any]:
    """A parameter whose change reruns nothing. Snakemake does not compare one that takes `output`."""
    return lambda wildcards, output: value(wildcards)


@contextmanager
def refusing() -> Iterator[None]:
    """Ends the run with an error's one line. Snakemake would bury an exception under a traceback."""
    try:
        yield
    except (GloveError, OSError) as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        sys.exit(REFUSED)
