from prgraph.data.corpus import Corpus
from prgraph.study.fits import read_product, write_product
from prgraph.study.jobs import job

with job(snakemake):
    states = read_product("states", snakemake.input.states)
    write_product(states.on(Corpus.load(snakemake.input.text)), snakemake.output[0])
