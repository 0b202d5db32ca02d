from prgraph.corpus import Corpus
from prgraph.features.vectors import WordVectors
from prgraph.settings import Settings
from prgraph.study.jobs import job

with job(snakemake):
    vectors = WordVectors.of(Corpus.load(snakemake.input.text), Settings(**snakemake.params.settings))
    vectors.save(snakemake.output[0])
