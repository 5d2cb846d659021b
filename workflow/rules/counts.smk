count_shard_job = studies.stage("count_shard")
count_job = studies.stage("count")
matrix_job = studies.stage("matrix")
records_job = studies.stage("records")
corpus_job = studies.stage("corpus")


rule count_shard:
    input:
        count_shard_job.input,
    output:
        temp(PATTERNS.shard("count_shard", "{key}")),
    log:
        count_shard_job.log,
    priority: 2
    threads: count_shard_job.threads
    resources:
        **count_shard_job.resources,
    params:
        digest=count_shard_job.digest,
    shell:
        count_shard_job.command


rule count_cooccurrences:
    """Merge the shards, or count a small corpus whole."""
    input:
        count_job.input,
    output:
        PATTERNS.counts("{key}"),
    log:
        count_job.log,
    priority: 2
    threads: count_job.threads
    resources:
        **count_job.resources,
    params:
        digest=count_job.digest,
    shell:
        count_job.command


rule export_matrix:
    input:
        matrix_job.input,
    output:
        PATTERNS.counts("{key}", "counts.npz"),
    log:
        matrix_job.log,
    threads: matrix_job.threads
    resources:
        **matrix_job.resources,
    params:
        digest=matrix_job.digest,
    shell:
        matrix_job.command


rule export_records:
    input:
        records_job.input,
    output:
        PATTERNS.counts("{key}", "counts.bin"),
    log:
        records_job.log,
    threads: records_job.threads
    resources:
        **records_job.resources,
    params:
        digest=records_job.digest,
    shell:
        records_job.command


rule describe_corpus:
    input:
        corpus_job.input,
    output:
        PATTERNS.record("corpus", "{key}"),
    log:
        corpus_job.log,
    priority: 2
    threads: corpus_job.threads
    resources:
        **corpus_job.resources,
    params:
        digest=corpus_job.digest,
    shell:
        corpus_job.command
