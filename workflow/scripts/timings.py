from prgraph.study.jobs import job
from prgraph.study.measured import timings_table, write_csv

with job(snakemake):
    write_csv(timings_table(snakemake.params.jobs), snakemake.output[0], decimals=2)
