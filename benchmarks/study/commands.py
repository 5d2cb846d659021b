"""`glove-bench run`, `forecast`, `verify`, `export` and `clean`."""

import json
import shutil
import sys
from pathlib import Path
from typing import Annotated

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
    skip_published: SkipPublished = False,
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
    }
    settings = [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in config.items()]
    settings.append(f"skip_published={skip_published}")
    # A flag comes last, so that no option above takes a target that follows for its own value.
    command += ["--config", *settings, "--dry-run" if dry_run else "--keep-going"]
    for word in snakemake_options or []:
        # Snakemake keeps the last --config alone, and would then run its default study.
        if word.partition("=")[0] in ("--config", "-C"):
            command += ["--config", *settings, *filter(None, [word.partition("=")[2]])]
        else:
            command.append(word)
    status = wait_for(command)
    if status:
        if status != REFUSED and (root / "plan.json").exists() and not dry_run:
            raise GloveError(
                f"the study {name} did not finish; the messages above say why",
                "The same command goes on from here.",
            )
        raise SystemExit(status if status > 0 else 128 - status)
    if not dry_run and (root / "report.html").exists():
        print(summary(root))
        print(f"\nThe results are in {root}. Start with {root / 'report.html'}")


def forecast(
    study: StudyName,
    cores: Cores = None,
    only_models: OnlyModels = None,
    only_experiments: OnlyExperiments = None,
    skip_published: SkipPublished = False,
) -> None:
    """Estimate a study's download, disk, peak memory and hours, from rates measured on this machine."""
    from .file.loading import find_study, load_study
    from .file.schema import RunOptions
    from .forecast.checks import check
    from .forecast.estimate import forecast_text
    from .forecast.jobs import jobs
    from .work import Work

    options = RunOptions(
        only_models=only_models or [], only_experiments=only_experiments or [], skip_published=skip_published
    )
    work = Work.of(load_study(find_study(study), options))
    if notice := check(work, memory=None, offline=True)[1]:
        print(f"warning: {notice}", file=sys.stderr)
    covers = work.loaded.name if options == RunOptions() else f"this part of {work.loaded.name}"
    every_job = jobs(work, work.to_make, done_too=True)
    print(forecast_text(every_job, work.table.methods, cores or usable_threads(), covers))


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
    from .file.loading import find_study, study_name
    from .locking import locked

    is_known = "/" not in study and Path(paths.WORK.format(study=study)).is_dir()
    name = study if is_known else study_name(find_study(study))
    work = Path(paths.WORK.format(study=name))
    with locked(name):
        # The sources' listings are tiny, and spare a later run from looking for them again.
        folders = [folder for folder in work.glob("*/") if folder.name != "sources"]
        size = sum(path.stat().st_size for folder in folders for path in folder.rglob("*") if path.is_file())
        for folder in folders:
            shutil.rmtree(folder)
    print(f"Freed {format_size(size)} in {work}")
