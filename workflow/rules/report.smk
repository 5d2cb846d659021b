plan_job = studies.stage("plan").only("plan")


rule write_plan:
    input:
        plan_job.input,
    output:
        PATTERNS.plan,
    log:
        plan_job.log,
    localrule: True
    threads: plan_job.threads
    resources:
        **plan_job.resources,
    params:
        key="plan",
        digest=plan_job.digest,
    shell:
        plan_job.command


for artifact, files in ARTIFACTS.items():
    artifact_job = studies.stage("artifact").only(artifact)

    rule:
        name:
            f"build_{artifact}"
        input:
            artifact_job.input,
        output:
            report(
                str(PATTERNS.root / files[0]),
                caption="../report/artifact.rst",
                category="{study}",
                labels={"result": artifact},
            ),
            [PATTERNS.root / file for file in files[1:]],
        log:
            artifact_job.log,
        localrule: True
        resources:
            **artifact_job.resources,
        params:
            key=artifact,
            digest=artifact_job.digest,
        shell:
            artifact_job.command
