from glove_benchmarks.data.sources import as_json
from glove_benchmarks.steps.recipes import RECIPES
from glove_core.fields import as_flags
from glove_core.settings import CountSettings, TextSettings


rule fetch_sources:
    """Download and verify some files. It runs where Snakemake does, as a cluster's nodes may have no network."""
    output:
        listing=paths.LISTING,
    log:
        paths.log("fetch"),
    localrule: True
    threads: 0  # it waits for the network, and must keep no core from training
    resources:
        **lookups.resources(costs.fetching, row_of),
        downloads=1,
    params:
        sources=lambda w: [as_json(origin) for origin in row_of(w).origins],
        crawl=lambda w: ["--crawl", row_of(w).crawl.seed, *row_of(w).span] if row_of(w).crawl else [],
        listed=lambda w: flags_for(name=row_of(w).name or None, local_hash=row_of(w).local_hash),
    shell:
        "printf '%s\\n' {params.sources:q}"
        " | glove-bench --log {log:q} step fetch -o {output.listing:q} {params.crawl} {params.listed:q}"


rule encode_shard:
    """Extract, tokenise and encode part of a corpus. The text itself is never written."""
    input:
        listing=lambda w: study_rules.listings([row_of(w).batch]),
    output:
        shard=temp(paths.SHARD),
    log:
        job=paths.log("encode"),
        usage=paths.usage(),
    wildcard_constraints:
        key=r"[^/]+\.\d+of\d+",
    resources:
        **lookups.resources(costs.encoding, row_of),
    params:
        text=lambda w: as_flags(TextSettings, row_of(w).text),  # --tokenizer ptb --format text ...
        part=lambda w: row_of(w).part,
        sample=lambda w: row_of(w).sample,
    shell:
        "glove-bench --log {log.job:q} step encode-shard {input.listing:q} -o {output.shard:q} {params.text:q}"
        " --part {params.part} --sample {params.sample} --report {log.usage:q} --memory {resources.mem_mb}M"


# A crawl's shards stay, so that a larger sample encodes only what is new.
use rule encode_shard as encode_crawl_part with:
    output:
        shard=paths.SHARD,
    wildcard_constraints:
        key=r"[^/]+\.crawl",


rule merge_tokens:
    """Join a corpus's shards, choose its vocabulary, and number every token by it."""
    input:
        shards=collect(paths.SHARD, key=lambda w: corpus_of(w).keyed_shards, allow_missing=True),
    output:
        tokens=paths.TOKENS,
        vocabulary=paths.VOCABULARY,
        sizes=paths.SIZE,
    log:
        job=paths.log("merge", "{corpus}"),
        usage=paths.usage("{corpus}"),
    resources:
        **lookups.resources(costs.merging, corpus_of),
    params:
        cuts=lambda w: flags_for(
            min_count=corpus_of(w).min_count,
            max_vocab=corpus_of(w).max_vocab,
            limit=[f"{first + 1}:{most}" for first, most in corpus_of(w).limits.items()],
            drop_repeated_lines=corpus_of(w).drop_repeated_lines,
        ),
        spent=lambda w, input: study_rules.spent_shards(input.shards),
    shell:
        "glove-bench --log {log.job:q} step merge-tokens {input.shards:q} -o {output.tokens:q} {params.cuts}"
        " --save-vocab {output.vocabulary:q} --save-size {output.sizes:q} --report {log.usage:q}"
        " --memory {resources.mem_mb}M && rm -f {params.spent:q}"


rule export_text:
    """Write a corpus's tokens as text, for a method that reads text."""
    input:
        paths.TOKENS,
    output:
        paths.TEXT,
    log:
        paths.log("text", "{corpus}"),
    resources:
        **lookups.resources(costs.exporting_text, corpus_of),
    params:
        recipe=RECIPES["export"],
    shell:
        "glove-bench --log {log:q} step export-text {input:q} -o {output:q}"
