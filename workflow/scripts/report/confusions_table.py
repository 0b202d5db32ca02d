from prgraph.study.jobs import job
from prgraph.study.report.measurements import read_table
from prgraph.study.report.tables.confusions import tabulate_confusions
from prgraph.study.report.tables.formats import save_document

with job(snakemake):
    confusions = read_table(snakemake.input.confusions)
    save_document(tabulate_confusions(confusions), snakemake.output)
