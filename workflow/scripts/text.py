from prgraph.data.corpus import Corpus
from prgraph.study.jobs import job
from prgraph.study.samples import Split

with job(snakemake):
    split = Split(Corpus.load(snakemake.input.gold), **snakemake.params.split)
    split.untagged(split.training(*snakemake.params.text)).save(snakemake.output[0])
