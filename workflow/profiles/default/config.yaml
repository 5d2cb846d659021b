keep-going: true
rerun-incomplete: true
show-failed-logs: true
# It needs no solver. The study's own queue takes its place once the jobs start.
scheduler: greedy
# Snakemake's own rate. While jobs wait, it wakes once in this span for every job that has ended.
# With a span of a few seconds, 500 jobs are enough for that to take a quarter of a core from training.
max-jobs-per-timespan: 6000/60s
resources:
  downloads: 4
