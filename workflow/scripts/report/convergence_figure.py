from prgraph.study.jobs import job
from prgraph.study.report.figures.convergence import draw_convergence
from prgraph.study.report.figures.style import save_figure
from prgraph.study.report.measurements import read_table

with job(snakemake):
    convergence = read_table(snakemake.input.convergence)
    save_figure(draw_convergence(convergence), snakemake.output)
