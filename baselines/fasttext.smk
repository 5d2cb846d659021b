fasttext = baseline("fasttext")


rule train_fasttext:
    """Train fastText with gensim. Its n-grams also give vectors for the test sets' unknown words."""
    input:
        tokens=fasttext.tokens,
        queries=fasttext.queries,
    output:
        vectors=fasttext.vectors,
        usage=fasttext.folder + "/usage.json",
    log:
        fasttext.log,
    threads: fasttext.threads
    resources:
        **fasttext.resources,
    params:
        flags=fasttext.flags,  # --dim 300 --min-n 3 --max-n 6 ...
    shell:
        "glove-bench --log {log:q} step fasttext {input.tokens:q} {input.queries:q} -o {output.vectors:q}"
        " {params.flags:q} --threads {threads}"
