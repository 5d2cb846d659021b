# snakemake --cores 32        the paper study
# snakemake --cores 2 demo    any study by name
from snakemake.utils import min_version

min_version("9.27")


rule all:
    """Run the study that `--config study=` names, or else the paper's."""
    default_target: True
    input:
        lambda wildcards: lookups.default_targets(wildcards),


include: "workflow/Snakefile"
