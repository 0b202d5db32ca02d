from prgraph.study.jobs import job
from prgraph.study.report.figures.label_efficiency import draw_label_efficiency
from prgraph.study.report.figures.style import save_figure
from prgraph.study.report.measurements import read_table

with job(snakemake):
    errors = read_table(snakemake.input.errors)
    experiments = read_table(snakemake.input.experiments)
    corpora = read_table(snakemake.input.corpora)
    save_figure(draw_label_efficiency(errors, experiments, corpora), snakemake.output)
