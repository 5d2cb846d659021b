words_job = studies.stage("words")
ner_job = studies.stage("ner")


rule score_words:
    input:
        words_job.input,
    output:
        PATTERNS.record("words", "{key}"),
    log:
        words_job.log,
    threads: words_job.threads
    resources:
        **words_job.resources,
    params:
        digest=words_job.digest,
    shell:
        words_job.command


rule score_ner:
    input:
        ner_job.input,
    output:
        PATTERNS.record("ner", "{key}"),
    log:
        ner_job.log,
    threads: ner_job.threads
    resources:
        **ner_job.resources,
    params:
        digest=ner_job.digest,
    shell:
        ner_job.command
