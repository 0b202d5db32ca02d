from prgraph.study.jobs import job
from prgraph.study.report.rendering import render

with job(snakemake):
    arguments = [*snakemake.params.arguments, *snakemake.wildcards]
    render(
        snakemake.params.function, snakemake.params.save, snakemake.input.tables, arguments, snakemake.output
    )
