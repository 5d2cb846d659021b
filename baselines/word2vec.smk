word2vec = baseline("word2vec")


rule train_word2vec:
    """Train Skip-gram or CBOW with gensim or on tiles, on exactly the study's tokens and vocabulary."""
    input:
        tokens=word2vec.tokens,
    output:
        vectors="results/{study}/work/models/word2vec/{key}/vectors",
        context="results/{study}/work/models/word2vec/{key}/context",
        effort="results/{study}/work/models/word2vec/{key}/usage.json",
    log:
        word2vec.log,
    priority: 1
    threads: word2vec.threads
    resources:
        **word2vec.resources,
    params:
        flags=word2vec.flags,  # --dim 300 --architecture sg --negatives 10 ...
        recipe=word2vec.recipe,
        checkpoints=unwatched(lambda w: plan.model(w).checkpoints),
    shell:
        "glove-bench --log {log:q} step word2vec {input.tokens:q} -o {output.vectors:q} {params.flags:q}"
        " {params.checkpoints:q} --threads {threads}"
