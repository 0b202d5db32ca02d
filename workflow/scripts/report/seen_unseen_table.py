from prgraph.study.jobs import job
from prgraph.study.report.measurements import read_table
from prgraph.study.report.tables.formats import save_document
from prgraph.study.report.tables.seen_unseen import tabulate_seen_unseen

with job(snakemake):
    errors = read_table(snakemake.input.errors)
    corpora = read_table(snakemake.input.corpora)
    save_document(tabulate_seen_unseen(errors, corpora), snakemake.output)
