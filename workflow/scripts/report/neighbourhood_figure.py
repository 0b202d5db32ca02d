from prgraph.study.jobs import job
from prgraph.study.report.figures.neighbourhood import draw_neighbourhood
from prgraph.study.report.figures.style import save_figure
from prgraph.study.report.measurements import read_table

with job(snakemake):
    vertices = read_table(snakemake.input.vertices)
    edges = read_table(snakemake.input.edges)
    save_figure(draw_neighbourhood(vertices, edges), snakemake.output)
