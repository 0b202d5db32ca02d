from prgraph.study.jobs import job
from prgraph.study.report.figures.bars import draw_relative_gain
from prgraph.study.report.figures.style import save_figure
from prgraph.study.report.measurements import read_table

with job(snakemake):
    errors = read_table(snakemake.input.errors)
    corpora = read_table(snakemake.input.corpora)
    save_figure(draw_relative_gain(errors, corpora), snakemake.output)
