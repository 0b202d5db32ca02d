from prgraph.study.jobs import job
from prgraph.study.morphology.cutting import cut

with job(snakemake):
    cut(snakemake.input.labelled, snakemake.input.raw, snakemake.input.held_out, snakemake.output[0])
