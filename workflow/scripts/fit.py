from prgraph.base.settings import Settings
from prgraph.study.fits import fit_job
from prgraph.study.jobs import job

with job(snakemake):
    inputs, outputs = dict(snakemake.input.items()), dict(snakemake.output.items())
    fit_job(inputs, snakemake.input, Settings(**snakemake.params.settings), snakemake.params.own, outputs)
