"""`glove-bench step`."""

import typer


def step(context: typer.Context) -> None:
    """Run one step of a study, as `snakemake -n -p` prints it."""
    from glove_baselines.registry import methods
    from glove_core.console import add_command, command_group

    from ..tasks.registry import commands
    from . import corpus, describing, interim, searching

    steps = command_group(
        "The steps of a study. Their options change with the rules, so don't build on them.",
        *(corpus.fetch, corpus.encode_shard, corpus.merge_tokens, corpus.export_text, corpus.export_matrix),
        *(
            corpus.export_records,
            describing.describe_corpus,
            searching.propose_trials,
            searching.choose_trial,
            interim.build_milestone,
        ),
        *commands(),
    )
    for name, method in methods().items():
        if method and method.command:
            add_command(steps, method.command, name)
        if method and method.timed_command:
            add_command(steps, method.timed_command, f"time-{name}")
    steps(context.args, prog_name="glove-bench step")
