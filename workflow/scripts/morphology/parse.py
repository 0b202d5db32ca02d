from prgraph.study.jobs import job
from prgraph.study.morphology.annotating import parse

with job(snakemake):
    files = snakemake.input
    parse(
        files.labelled,
        files.raw,
        files.held_out,
        snakemake.params.changes,
        snakemake.threads,
        snakemake.output[0],
    )
