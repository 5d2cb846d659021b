fetch_job = studies.stage("fetch")
encode_job = studies.stage("encode")
merge_job = studies.stage("merge")
text_job = studies.stage("text")


rule fetch_sources:
    """Download and verify. A cluster's nodes may have no network, so this runs where Snakemake does."""
    input:
        fetch_job.input,
    output:
        PATTERNS.checksums("{key}"),
    log:
        fetch_job.log,
    priority: 3
    localrule: True
    threads: fetch_job.threads
    resources:
        **fetch_job.resources,
        downloads=1,
    params:
        digest=fetch_job.digest,
    shell:
        fetch_job.command


rule encode_shard:
    """Extract, tokenise and encode part of a corpus. The text itself is never written."""
    input:
        encode_job.input,
    output:
        temp(PATTERNS.shard("encode", "{key}")),
    log:
        encode_job.log,
    priority: 3
    threads: encode_job.threads
    resources:
        **encode_job.resources,
    params:
        digest=encode_job.digest,
    shell:
        encode_job.command


rule merge_tokens:
    input:
        merge_job.input,
    output:
        PATTERNS.corpus("{key}"),
        PATTERNS.corpus("{key}", "vocabulary.txt"),
    log:
        merge_job.log,
    priority: 3
    threads: merge_job.threads
    resources:
        **merge_job.resources,
    params:
        digest=merge_job.digest,
    shell:
        merge_job.command


rule export_text:
    input:
        text_job.input,
    output:
        PATTERNS.corpus("{key}", "tokens.txt"),
    log:
        text_job.log,
    threads: text_job.threads
    resources:
        **text_job.resources,
    params:
        digest=text_job.digest,
    shell:
        text_job.command
