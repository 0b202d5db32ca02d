import shutil

from prgraph.graph.graph import Graph
from prgraph.study.fits import read_model, read_problem, write_fit
from prgraph.study.jobs import job
from prgraph.study.resume import checkpoint_path, fit_resumably

with job(snakemake):
    text, rules, settings = read_problem(snakemake.input, snakemake.params.settings)
    start, graph = read_model(snakemake.input.earlier), Graph.load(snakemake.input.graph)
    checkpoint = checkpoint_path(snakemake.params.checkpoints, snakemake.input, settings)
    fit, by_round = fit_resumably(text, rules, settings, start, graph, checkpoint)
    write_fit(fit, snakemake.input, snakemake.output, by_round)
    shutil.rmtree(checkpoint.parent)
