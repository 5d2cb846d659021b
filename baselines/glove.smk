glove_model = baseline("glove")


rule train_glove:
    """Fit GloVe to a count matrix. An interrupted job goes on from its checkpoint."""
    input:
        counts=glove_model.counts,
    output:
        word=glove_model.folder + "/word",
        context=glove_model.folder + "/context",
        usage=glove_model.folder + "/usage.json",
    log:
        glove_model.log,
    threads: glove_model.threads
    resources:
        **glove_model.resources,
    params:
        flags=glove_model.flags,  # --dim 300 --iterations 100 --x-max 100 ...
        checkpoint_seconds=glove_model.checkpoint_seconds,
    shell:
        "glove --log {log:q} train {input.counts:q} {params.flags:q}"
        " -o {output.word:q} --vectors word --save-context {output.context:q} --output-format native"
        " --report {output.usage:q} --checkpoint-seconds {params.checkpoint_seconds}"
        " --threads {threads} --memory {resources.mem_mb}M"
