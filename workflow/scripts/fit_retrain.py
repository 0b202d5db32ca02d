from prgraph.graph.graph import Graph
from prgraph.methods.retraining import fit_retrained
from prgraph.study.fits import read_model, read_problem, write_fit
from prgraph.study.jobs import job

with job(snakemake):
    text, rules, settings = read_problem(snakemake.input, snakemake.params.settings)
    graph = Graph.load(snakemake.input.graph) if snakemake.input.get("graph") else None
    fit = fit_retrained(text, rules, settings, read_model(snakemake.input.earlier), graph)
    write_fit(fit, snakemake.input, snakemake.output)
