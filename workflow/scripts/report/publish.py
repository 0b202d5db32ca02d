from prgraph.study.jobs import job
from prgraph.study.report.provenance import describe_run
from prgraph.study.report.publication import publish

with job(snakemake):
    provenance = describe_run(snakemake.params.results, snakemake.config, snakemake.params.source)
    publish(snakemake.input.files, provenance, snakemake.params.published)
print(f"Published {snakemake.params.published}.")
