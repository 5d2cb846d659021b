classification = scoring("classification")


rule score_classification:
    """Score one set of vectors on text classification."""
    input:
        vectors=classification.vectors,
        sets=classification.sets("classification"),
    output:
        classification.record,
    log:
        classification.log,
    resources:
        **classification.resources,
    params:
        model=classification.model,
    shell:
        "glove-bench --log {log:q} step score-classification {input.sets:q} -o {output:q} {params.model:q}"
