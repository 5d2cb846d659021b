"""The `glove-bench` command."""

from glove_core.console import run_commands

from .evaluation.commands import compare, evaluate
from .report.commands import publish, report
from .speed.commands import speed
from .study.commands import clean, forecast, run


def main() -> None:
    run_commands(
        "Score word vectors, and rerun the GloVe paper.",
        evaluate,
        compare,
        run,
        forecast,
        report,
        publish,
        clean,
        speed,
    )


if __name__ == "__main__":
    main()
