from prgraph.study.jobs import job
from prgraph.study.morphology.peer import parse_with_udpipe

with job(snakemake):
    files = snakemake.input
    parse_with_udpipe(files.labelled, files.held_out, snakemake.params.settings, snakemake.output[0])
