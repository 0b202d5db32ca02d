from prgraph.study.jobs import job
from prgraph.study.report.measurements import read_table
from prgraph.study.report.tables.formats import save_document
from prgraph.study.report.tables.relative_gain import tabulate_relative_gain

with job(snakemake):
    errors = read_table(snakemake.input.errors)
    corpora = read_table(snakemake.input.corpora)
    save_document(tabulate_relative_gain(errors, corpora), snakemake.output)
