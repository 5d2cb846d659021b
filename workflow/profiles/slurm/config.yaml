# snakemake --profile profiles/slurm paper
# Add your site's settings, such as: --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 32
local-cores: 4
# The cores of one node. A job that asks for more would wait for ever.
max-threads: 32
latency-wait: 60
# A job that was killed comes back with more time and memory, and training goes on from its checkpoint.
retries: 5
