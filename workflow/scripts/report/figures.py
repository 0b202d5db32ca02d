from prgraph.study.jobs import job
from prgraph.study.report.publication import redraw_published

with job(snakemake):
    names = redraw_published(snakemake.params.published)
print(f"Redrew {', '.join(names)} in {snakemake.params.published}.")
