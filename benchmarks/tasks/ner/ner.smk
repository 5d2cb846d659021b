ner = scoring("ner")


rule score_ner:
    """Train a CRF tagger with one set of vectors as features, and score it on named entities."""
    input:
        vectors=ner.vectors,
        sets=ner.sets("ner"),
    output:
        ner.record,
    log:
        ner.log,
    resources:
        **ner.resources,
    params:
        model=ner.model,
        options=ner.options,  # --splits train,dev,test --search
    shell:
        "glove-bench --log {log:q} step score-ner {input.sets:q} -o {output:q} {params.options:q} {params.model:q}"
