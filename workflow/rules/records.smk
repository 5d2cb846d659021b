rule write_plan:
    """Store all that the study asks for, so that a table can tell a missing score from an unwanted one."""
    input:
        lookups.plan_file,
    output:
        paths.PLAN,
    priority: 4
    localrule: True
    shell:
        "cp {input:q} {output:q}"


rule take_record:
    """Copy the record that the plan asks for from the study's history, or else from results/published/."""
    input:
        plan=paths.PLAN,
        record=lookups.record_source,
    output:
        paths.RECORD,
    wildcard_constraints:
        part="[^/]+",
    priority: 4
    localrule: True
    shell:
        "cat {input.record:q} > {output:q}"


checkpoint choose_trial:
    """Name a model's best trial. Its settings complete the model's rows, which can then be trained."""
    input:
        lookups.trials,
    output:
        paths.history("choice"),
    log:
        paths.log("choice"),
    priority: 2
    localrule: True
    params:
        fingerprint=lookups.fingerprint,
    shell:
        "glove-bench --log {log:q} step choose-trial {input:q} -o {output:q} --fingerprint {params.fingerprint:q}"
