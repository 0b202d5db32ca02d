from prgraph.study.jobs import job
from prgraph.study.report.verification import verify

with job(snakemake):
    summary = verify(snakemake.input.fresh, snakemake.params.published, snakemake.params.tolerance)
    print(summary)
print(summary)
