glove_job = studies.stage("glove")
timed_job = studies.stage("timed")


rule train_glove:
    input:
        glove_job.input,
    output:
        PATTERNS.model("glove", "{key}", "word"),
        PATTERNS.model("glove", "{key}", "context"),
    log:
        glove_job.log,
    priority: 1
    threads: glove_job.threads
    resources:
        **glove_job.resources,
    params:
        digest=glove_job.digest,
    shell:
        glove_job.command


rule time_training:
    """Figure 4. It takes every core and has the lowest priority, so it runs alone and last."""
    input:
        timed_job.input,
    output:
        directory(PATTERNS.timed("{key}")),
    log:
        timed_job.log,
    priority: -1
    threads: timed_job.threads
    resources:
        **timed_job.resources,
    params:
        digest=timed_job.digest,
    shell:
        timed_job.command
