from pathlib import Path

from prgraph.study.jobs import job
from prgraph.study.report.opening import write_opening

with job(snakemake):
    page = Path(snakemake.output[0])
    write_opening(page.parents[1], snakemake.params.task, snakemake.params.published, page)
