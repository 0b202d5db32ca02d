from prgraph.study.jobs import job
from prgraph.study.report.measurements import read_table
from prgraph.study.report.tables.formats import save_document
from prgraph.study.report.tables.sentences_to_match import tabulate_sentences_to_match

with job(snakemake):
    errors = read_table(snakemake.input.errors)
    experiments = read_table(snakemake.input.experiments)
    corpora = read_table(snakemake.input.corpora)
    save_document(tabulate_sentences_to_match(errors, experiments, corpora), snakemake.output)
