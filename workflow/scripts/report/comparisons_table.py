from prgraph.study.jobs import job
from prgraph.study.report.measurements import read_table
from prgraph.study.report.tables.comparisons import tabulate_comparisons
from prgraph.study.report.tables.formats import save_document

with job(snakemake):
    errors = read_table(snakemake.input.errors)
    corpora = read_table(snakemake.input.corpora)
    save_document(tabulate_comparisons(errors, corpora), snakemake.output)
