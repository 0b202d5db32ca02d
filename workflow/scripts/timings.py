from prgraph.study.aggregation import timings_table, write_csv
from prgraph.study.jobs import job

with job(snakemake):
    write_csv(timings_table(snakemake.params.jobs), snakemake.output[0], decimals=2)
