from glove_benchmarks.report.artifacts import ARTIFACTS, REPORT_RECIPE, SWEEP_PATTERN

for artifact_name, artifact in ARTIFACTS.items():

    rule:
        f"""{artifact.description}"""
        name:
            f"build_{artifact_name}"
        input:
            plan=paths.PLAN,
            records=lookups.records(artifact_name),
        output:
            report(
                f"{paths.ROOT}/{artifact.files[0]}",
                caption="../report/artifact.rst",
                category="{study}",
                labels={"result": artifact_name},
            ),
            [f"{paths.ROOT}/{file}" for file in artifact.files[1:]],
        log:
            paths.log("artifact", artifact_name),
        localrule: True
        params:
            name=artifact_name,
            results=paths.ROOT,
            recipe=REPORT_RECIPE,
        shell:
            "glove-bench --log {log:q} report {params.results} -o {params.results} --only {params.name}"


rule build_sweep:
    """Build the table and the figure of an experiment, with the settings that it varies as columns and axes."""
    input:
        plan=paths.PLAN,
        records=lookups.records(),
    output:
        multiext(paths.ROOT + "/tables/{experiment}", ".md", ".tex", ".tsv"),
        multiext(paths.ROOT + "/figures/{experiment}", ".png", ".pdf", ".tsv"),
    log:
        paths.log("artifact", "{experiment}"),
    wildcard_constraints:
        experiment=SWEEP_PATTERN,
    localrule: True
    params:
        results=paths.ROOT,
        recipe=REPORT_RECIPE,
    shell:
        "glove-bench --log {log:q} report {params.results} -o {params.results} --only {wildcards.experiment}"


rule build_milestone:
    """Build the tables and the report from the first milestones' rows, with later cells marked as to come."""
    input:
        unpack(lookups.milestone_inputs),
    output:
        touch(paths.MILESTONE),
    log:
        paths.log("artifact", "milestone{number}"),
    localrule: True
    params:
        results=paths.ROOT,
    shell:
        "glove-bench --log {log:q} step build-milestone {input.interim:q} -o {params.results}"
