rule write_plan:
    """Store all that the study asks for, so that a table can tell a missing score from an unwanted one."""
    input:
        lookups.plan_file,
    output:
        paths.PLAN,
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
    localrule: True
    shell:
        "cat {input.record:q} > {output:q}"
