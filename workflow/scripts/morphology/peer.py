from prgraph.study.jobs import job
from prgraph.study.morphology.peer import run_udpipe

with job(snakemake):
    run_udpipe(
        snakemake.input.labelled, snakemake.input.held_out, snakemake.params.settings, snakemake.output[0]
    )
