rule time_training:
    """Train a model on the clock, for Figure 4. To run alone, it holds more cores than it uses."""
    input:
        ancient(lambda w: [row_of(w).input(name) for name in dict.fromkeys(["tokens", *row_of(w).reads])]),
    output:
        directory(paths.TIMED_MODEL),
    log:
        paths.log("timed"),
    threads: lookups.timed_cores
    resources:
        **lookups.resources(costs.training, row_of),
        slurm_extra=lambda w: "'--exclusive'" if lookups.is_timed_alone(w) else None,
    params:
        method=lambda w: row_of(w).method_name,
        settings=lambda w: row_of(w).flags,
        snapshots=lambda w: flags_for(snapshot=row_of(w).snapshots),
        checkpoint_seconds=unwatched(lookups.checkpoint_seconds),
        threads=lambda w, threads: min(threads, row_of(w).timing_threads),
    shell:
        "glove-bench --log {log:q} step time-{params.method} {input:q} -o {output:q} {params.settings:q}"
        " {params.snapshots} --checkpoint-seconds {params.checkpoint_seconds}"
        " --threads {params.threads} --memory {resources.mem_mb}M"
