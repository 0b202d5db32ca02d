from prgraph.methods.tuned import fit_tuned
from prgraph.study.fits import read_problem, write_fit
from prgraph.study.jobs import job

with job(snakemake):
    fit = fit_tuned(*read_problem(snakemake.input, snakemake.params.settings))
    write_fit(fit, snakemake.input, snakemake.output)
