"""`glove-bench run`, `forecast`, `status`, `verify`, `export` and `clean`."""

import json
import shutil
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from glove_core.console import Output
from glove_core.errors import GloveError
from glove_core.machine.resources import format_size, usable_threads
from glove_core.progress import say
from glove_core.vectors.options import Format

from .. import paths

StudyName = Annotated[
    str, typer.Argument(help="A study's name (demo, wiki17m, paper, ...) or its YAML file.")
]
Cores = Annotated[int | None, typer.Option(min=1, help="Cores to use.", show_default="all")]
OnlyModels = Annotated[
    list[str] | None, typer.Option(metavar="NAMES", help="Only these models, such as sg,cbow.")
]
OnlyExperiments = Annotated[
    list[str] | None, typer.Option(metavar="NAMES", help="Only these experiments, such as table2,dimension.")
]
OnlyCorpora = Annotated[
    list[str] | None,
    typer.Option(metavar="NAMES", help="Only what needs no corpus but these, such as wiki2014."),
]
DownloadRate = Annotated[
    str | None, typer.Option(metavar="SIZE", help="Bytes a second, for the forecast.", show_default="50M")
]
SkipPublished = Annotated[
    bool, typer.Option("--skip-published", help="Take the records that results/published/ has.")
]


def run(
    study: StudyName,
    snakemake_options: Annotated[
        list[str] | None, typer.Argument(help="After --, anything else for Snakemake.", show_default=False)
    ] = None,
    cores: Cores = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", "-n", help="List the jobs, and run none.")] = False,
    slurm: Annotated[bool, typer.Option("--slurm", help="Submit the jobs to Slurm.")] = False,
    only_models: OnlyModels = None,
    only_experiments: OnlyExperiments = None,
    only_corpora: OnlyCorpora = None,
    skip_published: SkipPublished = False,
    download_rate: DownloadRate = None,
) -> None:
    """Run a study in this folder, or finish one that was interrupted."""
    from ..report.build import summary
    from .file.loading import find_study, study_name
    from .launching import PROFILES, snakemake_command, wait_for
    from .workarounds import REFUSED

    path = find_study(study)
    name = study_name(path)
    root = Path(paths.ROOT.format(study=name))
    command = snakemake_command()
    command += ["--profile", str(PROFILES / "slurm")] if slurm else []
    if cores or not slurm:
        command += ["--cores", str(cores or usable_threads())]
    config = {
        "study": str(path),
        "only_models": only_models or [],
        "only_experiments": only_experiments or [],
        "only_corpora": only_corpora or [],
        **_given(download_rate=download_rate),
    }
    settings = [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in config.items()]
    settings += [f"skip_published={skip_published}", "brief=True"]
    # A flag comes last, so that no option above takes a target that follows for its own value.
    command += ["--config", *settings, "--dry-run" if dry_run else "--keep-going"]
    for word in snakemake_options or []:
        # Snakemake keeps the last --config alone, and would then run its default study.
        if word.partition("=")[0] in ("--config", "-C"):
            command += ["--config", *settings, *filter(None, [word.partition("=")[2]])]
        else:
            command.append(word)
    code = wait_for(command)
    if code:
        if code != REFUSED and (root / "plan.json").exists() and not dry_run:
            raise GloveError(
                f"the study {name} did not finish; the messages above say why",
                "The same command goes on from here.",
            )
        raise SystemExit(code if code > 0 else 128 - code)
    if not dry_run and (root / "report.html").exists():
        print(summary(root))
        print(f"\nThe results are in {root}. Start with {root / 'report.html'}")


def forecast(
    study: StudyName,
    cores: Cores = None,
    memory: Annotated[
        str | None, typer.Option(metavar="SIZE", show_default="this machine's, or 4G a core for a larger one")
    ] = None,
    only_models: OnlyModels = None,
    only_experiments: OnlyExperiments = None,
    only_corpora: OnlyCorpora = None,
    skip_published: SkipPublished = False,
    download_rate: DownloadRate = None,
) -> None:
    """Estimate a study's download, disk, peak memory and hours, from rates measured on this machine."""
    from .file.loading import find_study, load_study, read_site
    from .file.schema import RunOptions
    from .forecast.checks import check
    from .forecast.estimate import forecast_text
    from .forecast.jobs import milestones_jobs
    from .forecast.resources import Node
    from .milestones import milestones
    from .work import Work

    site = read_site(_given(node_memory=memory, download_rate=download_rate))
    lists = _given(only_models=only_models, only_experiments=only_experiments, only_corpora=only_corpora)
    options = RunOptions(**lists, skip_published=skip_published)
    work = Work.of(load_study(find_study(study), options))
    if notice := check(work, memory=None, offline=True)[1]:
        print(f"warning: {notice}", file=sys.stderr)
    covers = work.loaded.name if options == RunOptions() else f"this part of {work.loaded.name}"
    planned, node = milestones(work), Node.of(cores or usable_threads(), site.node_memory)
    print(forecast_text(covers, planned, milestones_jobs(planned, done_too=True), node, site.download_rate))


def status(study: StudyName) -> None:
    """Say what a study's latest run has finished, what runs, what failed, and about how long is left."""
    from .status import status_text

    print(status_text(_folder_name(study)))


def verify(
    study: StudyName,
    cores: Cores = None,
    only_models: OnlyModels = None,
    only_experiments: OnlyExperiments = None,
) -> None:
    """Train published rows again and compare them. With no option, a cheap row of each method."""
    from .file.loading import find_study, load_study
    from .file.schema import RunOptions
    from .verifying import verify_published
    from .workarounds import refusing

    options = RunOptions(
        only_models=only_models or [], only_experiments=only_experiments or [], skip_published=True
    )
    with refusing():  # so that the status 1 always means a difference
        agree = verify_published(load_study(find_study(study), options), cores or usable_threads())
    if not agree:
        raise SystemExit(1)


def export(
    study: StudyName,
    model: Annotated[str, typer.Argument(help="A model's name, or the id of one of its runs.")],
    output: Output,
    format: Format = None,
) -> None:
    """Write the vectors that a study trained for a model, as they were scored."""
    from glove_core.files.output import protect
    from glove_core.vectors.writing import output_format

    from .exporting import trained_vectors
    from .file.loading import find_study, load_study
    from .work import Work

    format = output_format(output, format)
    vectors, files = trained_vectors(Work.of(load_study(find_study(study))), model)
    protect(files, [output])
    vectors.save(output, format)
    say(f"wrote {len(vectors):,} vectors of {vectors.dim} dimensions to {output}, in the {format} format")


def clean(study: StudyName) -> None:
    """Delete a study's tokens, counts and vectors. Records, tables and downloads stay."""
    from .locking import locked

    name = _folder_name(study)
    work = Path(paths.WORK.format(study=name))
    with locked(name):
        # The sources' listings are tiny, and spare a later run from looking for them again.
        folders = [folder for folder in work.glob("*/") if folder.name != "sources"]
        size = sum(path.stat().st_size for folder in folders for path in folder.rglob("*") if path.is_file())
        for folder in folders:
            shutil.rmtree(folder)
    print(f"Freed {format_size(size)} in {work}")


def _folder_name(study: str) -> str:
    """Of the study's results, which outlive its file."""
    from .file.loading import find_study, study_name

    is_known = "/" not in study and Path(paths.WORK.format(study=study)).is_dir()
    return study if is_known else study_name(find_study(study))


def _given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
