"""The `glove-bench` command."""

from glove_core.console import command_group, run_program

from .evaluation.commands import compare, evaluate
from .report.commands import publish, report
from .speed.commands import speed
from .steps.commands import step
from .study.commands import clean, export, forecast, run, status, verify


def main() -> None:
    program = command_group(
        "Score word vectors, and rerun the GloVe paper.",
        evaluate,
        compare,
        run,
        forecast,
        status,
        report,
        publish,
        verify,
        export,
        clean,
        speed,
    )
    # Its own subcommands are loaded only when it runs, since they include those of ./baselines.
    passes_all_on = {"allow_extra_args": True, "ignore_unknown_options": True}
    program.command(context_settings=passes_all_on, add_help_option=False)(step)
    run_program(program)


if __name__ == "__main__":
    main()
