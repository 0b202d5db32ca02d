from prgraph.study.jobs import job
from prgraph.study.report.measurements import read_table
from prgraph.study.report.tables.experiment import tabulate_experiment
from prgraph.study.report.tables.formats import save_document

with job(snakemake):
    experiments = read_table(snakemake.input.experiments)
    corpora = read_table(snakemake.input.corpora)
    save_document(tabulate_experiment(experiments, corpora, snakemake.wildcards.experiment), snakemake.output)
