from prgraph.study.datasets.obtain import obtain
from prgraph.study.jobs import job

with job(snakemake):
    obtain(snakemake.wildcards.language, snakemake.output[0], snakemake.params.mirror)
