svd = baseline("svd")


rule train_svd:
    """Take the truncated SVD of the counts, or of their square root, logarithm or PPMI."""
    input:
        counts=svd.counts,
    output:
        vectors=svd.vectors,
        usage=svd.folder + "/usage.json",
    log:
        svd.log,
    threads: svd.threads
    resources:
        **svd.resources,
    params:
        flags=svd.flags,  # --dim 300 --transform log --columns 10000 ...
    shell:
        "glove-bench --log {log:q} step svd {input.counts:q} -o {output.vectors:q} {params.flags:q}"
        " --threads {threads} --memory {resources.mem_mb}M"
