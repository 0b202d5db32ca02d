from prgraph.corpus import Corpus
from prgraph.features.vectors import word_vectors
from prgraph.settings import Settings
from prgraph.study.jobs import job

with job(snakemake):
    word_vectors(Corpus.load(snakemake.input.text), Settings(**snakemake.params.settings)).save(
        snakemake.output[0]
    )
