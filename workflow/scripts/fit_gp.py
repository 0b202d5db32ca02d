from prgraph.graph.graph import Graph
from prgraph.methods.gp import fit_gp
from prgraph.study.fits import read_problem, write_fit
from prgraph.study.jobs import job

with job(snakemake):
    text, rules, _ = read_problem(snakemake.input, snakemake.params.settings)
    fit = fit_gp(text.corpus, rules, Graph.load(snakemake.input.graph))
    write_fit(fit, snakemake.input, snakemake.output)
