glove_model = baseline("glove")


rule train_glove:
    """Fit GloVe to a count matrix. An interrupted job goes on from its checkpoint."""
    input:
        counts=glove_model.counts,
    output:
        word="results/{study}/work/models/glove/{key}/word",
        context="results/{study}/work/models/glove/{key}/context",
        effort="results/{study}/work/models/glove/{key}/usage.json",
    log:
        glove_model.log,
    priority: 1
    threads: glove_model.threads
    resources:
        **glove_model.resources,
    params:
        flags=glove_model.flags,  # --dim 300 --iterations 100 --x-max 100 ...
        recipe=glove_model.recipe,
        checkpoints=unwatched(lambda w: plan.model(w).checkpoints),
    shell:
        "glove --log {log:q} train {input.counts:q} {params.flags:q}"
        " -o {output.word:q} --vectors word --save-context {output.context:q} --output-format native"
        " --report {output.effort:q} {params.checkpoints:q} --threads {threads} --memory {resources.mem_mb}M"
