from prgraph.study.jobs import job
from prgraph.study.morphology.annotating import annotate

with job(snakemake):
    files = snakemake.input
    annotate(
        files.labelled,
        files.raw,
        files.held_out,
        snakemake.params.predict,
        snakemake.threads,
        snakemake.output[0],
    )
