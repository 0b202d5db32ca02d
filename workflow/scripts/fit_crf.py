from prgraph.methods.supervised import fit_crf
from prgraph.study.fits import read_problem, write_fit
from prgraph.study.jobs import job

with job(snakemake):
    fit = fit_crf(*read_problem(snakemake.input, snakemake.params.settings))
    write_fit(fit, snakemake.input, snakemake.output)
