# Analogies and word similarity share a job and a record, since loading the vectors is most of the latter's work.
words = scoring("words")
trial = scoring("trial")


rule score_words:
    """Score one set of vectors on analogies and word similarity."""
    input:
        vectors=words.vectors,
        analogy=words.sets("analogy"),
        similarity=words.sets("similarity"),
        shared=words.shared_vocabularies,
    output:
        words.record,
    log:
        words.log,
    threads: words.threads
    resources:
        **words.resources,
    params:
        model=words.model,
        sets=lambda w, input: flags_for(
            analogy=input.analogy, similarity=input.similarity, shared_with=input.shared
        ),
        sensitivity=words.sensitivity,
        answers=paths.ANSWERS,
    shell:
        "glove-bench --log {log:q} step score-words -o {output:q} {params.sets:q} {params.sensitivity}"
        " --answers {params.answers:q} --threads {threads} {params.model:q}"


rule score_trial:
    """Score one trial's vectors on the development sets, less the items that a test set has too."""
    input:
        vectors=trial.vectors,
        analogy=trial.sets("analogy"),
        similarity=trial.sets("similarity"),
        test_analogy=trial.held_out("analogy"),
        test_similarity=trial.held_out("similarity"),
    output:
        trial.record,
    log:
        trial.log,
    threads: trial.threads
    resources:
        **trial.resources,
    params:
        model=trial.model,
        tried=trial.tried,
        sets=lambda w, input: flags_for(analogy=input.analogy, similarity=input.similarity),
        tests=lambda w, input: flags_for(not_analogy=input.test_analogy, not_similarity=input.test_similarity),
    shell:
        "glove-bench --log {log:q} step score-trial -o {output:q} {params.sets:q} {params.tests:q}"
        " --tried {params.tried:q} --threads {threads} {params.model:q}"


rule export_queries:
    """List the words of the study's test sets, for a method that has vectors for words that it has not seen."""
    input:
        analogy=lambda w: study_rules.listings(row_of(w).batches("analogy")),
        similarity=lambda w: study_rules.listings(row_of(w).batches("similarity")),
    output:
        paths.QUERIES,
    log:
        paths.log("queries"),
    params:
        sets=lambda w, input: flags_for(
            analogy=input.analogy, similarity=input.similarity, keep_case=row_of(w).keep_case
        ),
    shell:
        "glove-bench --log {log:q} step export-queries -o {output:q} {params.sets:q}"
