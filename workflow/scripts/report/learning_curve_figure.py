from prgraph.study.jobs import job
from prgraph.study.report.figures.curves import draw_learning_curve
from prgraph.study.report.figures.style import save_figure
from prgraph.study.report.measurements import read_table

with job(snakemake):
    experiments = read_table(snakemake.input.experiments)
    save_figure(draw_learning_curve(experiments), snakemake.output)
