rule count_shard:
    """Count the co-occurrences in one shard of a large corpus."""
    input:
        tokens=paths.TOKENS,
    output:
        shard=temp(paths.COUNTS_SHARD),
    log:
        job=paths.log("count_shard", paths.COUNTING_SHARD_KEY),
        usage=paths.usage(paths.COUNTING_SHARD_KEY),
    threads: lookups.threads(costs.counting_shard, counting_of)
    resources:
        **lookups.resources(costs.counting_shard, counting_of),
    params:
        settings=lambda w: as_flags(CountSettings, counting_of(w).settings),  # --window 10 ...
    shell:
        "glove --log {log.job:q} count {input.tokens:q} -o {output.shard:q} {params.settings:q}"
        " --part {wildcards.shard} {wildcards.shards}"
        " --report {log.usage:q} --threads {threads} --memory {resources.mem_mb}M"


rule count_cooccurrences:
    """Count the co-occurrences in a corpus, or add up the counts of its shards."""
    input:
        tokens=paths.TOKENS,
        shards=lambda w: costs.each_count_shard(counting_of(w)),
    output:
        counts=paths.COUNTS,
    log:
        job=paths.log("count", paths.COUNTING_KEY),
        usage=paths.usage(paths.COUNTING_KEY),
    threads: lookups.threads(costs.counting_all, counting_of)
    resources:
        **lookups.resources(costs.counting_all, counting_of),
    params:
        settings=lambda w: as_flags(CountSettings, counting_of(w).settings),
        shards=lambda w, input: flags_for(gather=input.shards),
        spent=lambda w, input: study_rules.spent_shards(input.shards),
    shell:
        "glove --log {log.job:q} count {input.tokens:q} -o {output.counts:q} {params.settings:q} {params.shards:q}"
        " --report {log.usage:q} --threads {threads} --memory {resources.mem_mb}M && rm -f {params.spent:q}"


rule export_matrix:
    """Write counts as a SciPy sparse matrix, for a method that reads one."""
    input:
        paths.COUNTS,
    output:
        paths.MATRIX,
    log:
        paths.log("matrix", paths.COUNTING_KEY),
    resources:
        **lookups.resources(costs.exporting_matrix, counting_of),
    params:
        recipe=RECIPES["export"],
    shell:
        "glove-bench --log {log:q} step export-matrix {input:q} -o {output:q}"


rule export_records:
    """Write counts as Stanford's co-occurrence file, for a method that reads one."""
    input:
        paths.COUNTS,
    output:
        paths.STANFORD_COUNTS,
    log:
        paths.log("records", paths.COUNTING_KEY),
    resources:
        **lookups.resources(costs.exporting_counts, counting_of),
    params:
        recipe=RECIPES["export"],
    shell:
        "glove-bench --log {log:q} step export-records {input:q} -o {output:q}"


rule describe_corpus:
    """Record a corpus's sizes, and for the main corpus the data of Table 1 and of the power law."""
    input:
        tokens=lambda w: row_of(w).counting.input("tokens"),
        counts=lambda w: row_of(w).counting.input("counts"),
        listings=lambda w: study_rules.listings(row_of(w).counting.corpus.batches),
    output:
        paths.history("corpus"),
    log:
        paths.log("corpus"),
    threads: lookups.threads(costs.describing, row_of)
    resources:
        **lookups.resources(costs.describing, row_of),
    params:
        name=lambda w: row_of(w).id,
        table1=lambda w: study_rules.table1_flags(row_of(w)),
        usage=lambda w: study_rules.usage_flags(row_of(w).counting),
        fingerprint=lookups.fingerprint,
    shell:
        "glove-bench --log {log:q} step describe-corpus {input:q} -o {output:q} --name {params.name:q}"
        " {params.table1:q} {params.usage:q} --threads {threads} --memory {resources.mem_mb}M"
        " --fingerprint {params.fingerprint:q}"
