word2vec = baseline("word2vec")


rule train_word2vec:
    """Train Skip-gram or CBOW with gensim or on tiles, on exactly the study's tokens and vocabulary."""
    input:
        tokens=word2vec.tokens,
    output:
        vectors=word2vec.vectors,
        context=word2vec.folder + "/context",
        usage=word2vec.folder + "/usage.json",
    log:
        word2vec.log,
    threads: word2vec.threads
    resources:
        **word2vec.resources,
    params:
        flags=word2vec.flags,  # --dim 300 --architecture sg --negatives 10 ...
        checkpoint_seconds=word2vec.checkpoint_seconds,
    shell:
        "glove-bench --log {log:q} step word2vec {input.tokens:q} -o {output.vectors:q} {params.flags:q}"
        " --checkpoint-seconds {params.checkpoint_seconds} --threads {threads}"
