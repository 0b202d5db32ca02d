from prgraph.base.settings import Settings
from prgraph.study.fits import prepare_job
from prgraph.study.jobs import job

with job(snakemake):
    prepare_job(dict(snakemake.input.items()), Settings(**snakemake.params.settings), snakemake.output[0])
