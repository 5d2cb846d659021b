# snakemake --cores 32        the paper study
# snakemake --cores 2 demo    any study by name
from snakemake.utils import min_version

min_version("9.27")


include: "workflow/Snakefile"


rule all:
    default_target: True
    input:
        studies.targets(studies.default),
