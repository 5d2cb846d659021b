word2vec = baseline("word2vec")


rule train_word2vec:
    input:
        word2vec.tokens,
    output:
        word2vec.vectors,
        PATTERNS.model("word2vec", "{key}", "context"),
    log:
        word2vec.log,
    priority: 1
    threads: word2vec.threads
    resources:
        **word2vec.resources,
    params:
        digest=word2vec.digest,
    shell:
        word2vec.command
