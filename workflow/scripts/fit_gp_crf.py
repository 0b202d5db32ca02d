from prgraph.methods.gp_crf import fit_gp_crf
from prgraph.study.fits import read_problem, write_fit
from prgraph.study.jobs import job
from prgraph.study.predictions import Predictions

with job(snakemake):
    text, rules, settings = read_problem(snakemake.input, snakemake.params.settings)
    fit = fit_gp_crf(text, rules, settings, Predictions.load(snakemake.input.earlier).training)
    write_fit(fit, snakemake.input, snakemake.output)
