from prgraph.corpus import Corpus
from prgraph.features.states import States
from prgraph.study.jobs import job

with job(snakemake):
    reduction = States.load(snakemake.input.states).reduction
    States(reduction, reduction.states(Corpus.load(snakemake.input.text))).save(snakemake.output[0])
