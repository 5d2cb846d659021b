sentences = scoring("sentences")


rule score_sentences:
    """Score one set of vectors on sentence similarity."""
    input:
        vectors=sentences.vectors,
        sets=sentences.sets("sentences"),
    output:
        sentences.record,
    log:
        sentences.log,
    resources:
        **sentences.resources,
    params:
        model=sentences.model,
    shell:
        "glove-bench --log {log:q} step score-sentences {input.sets:q} -o {output:q} {params.model:q}"
