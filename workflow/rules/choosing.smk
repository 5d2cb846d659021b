# What these checkpoints write completes some rows' settings. Only then can those rows be trained.


checkpoint measure_corpus:
    """Keep a corpus's size, from which a preset chooses its settings."""
    input:
        ancient(paths.SIZE),
    output:
        paths.KEPT_SIZE,
    localrule: True
    shell:
        "cp {input:q} {output:q}"


checkpoint propose_trials:
    """Propose the settings of a model's next round of trials, from the scores of its earlier ones."""
    input:
        lambda w: lookups.sources(w, row_of(w).earlier),
    output:
        paths.history("round"),
    log:
        paths.log("round"),
    localrule: True
    params:
        question=lambda w: row_of(w).question.model_dump_json(),
        size=lambda w: len(row_of(w).stand_ins),
    shell:
        "glove-bench --log {log:q} step propose-trials {input:q} -o {output:q} --question {params.question:q}"
        " --count {params.size}"


checkpoint choose_trial:
    """Name a model's best trial: on the main corpus, if some ran there."""
    input:
        lambda w: lookups.sources(w, row_of(w).trials[row_of(w).first_deciding :]),
    output:
        paths.history("choice"),
    log:
        paths.log("choice"),
    localrule: True
    params:
        skipped=lambda w: row_of(w).first_deciding,
        fingerprint=lookups.fingerprint,
    shell:
        "glove-bench --log {log:q} step choose-trial {input:q} -o {output:q} --skipped {params.skipped}"
        " --fingerprint {params.fingerprint:q}"
