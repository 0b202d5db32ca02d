from prgraph.study.jobs import job
from prgraph.study.morphology.borrowing import borrow

with job(snakemake):
    files, system = snakemake.input, snakemake.wildcards.key
    paths = files.labelled, files.raw, files.relative, files.held_out, snakemake.output[0]
    borrow(system, snakemake.params.trees, snakemake.threads, *paths)
