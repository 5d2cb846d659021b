"""The Snakemake workflow, its studies and its profiles."""
