from prgraph.corpus import Corpus
from prgraph.features.states import States
from prgraph.study.jobs import job

with job(snakemake):
    States.of(Corpus.load(snakemake.input.text), snakemake.params.settings["encoder"]).save(
        snakemake.output[0]
    )
