svd = baseline("svd")


rule train_svd:
    input:
        svd.counts,
    output:
        svd.vectors,
    log:
        svd.log,
    priority: 1
    threads: svd.threads
    resources:
        **svd.resources,
    params:
        digest=svd.digest,
    shell:
        svd.command
