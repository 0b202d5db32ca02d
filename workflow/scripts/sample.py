from prgraph.data.corpus import Corpus
from prgraph.study.jobs import job
from prgraph.study.samples import Split

with job(snakemake):
    split = Split(Corpus.load(snakemake.input.gold), **snakemake.params.split)
    sample = split.sample(int(snakemake.wildcards.labelled), int(snakemake.wildcards.sample))
    split.with_sample(split.training(*snakemake.params.text), sample).save(snakemake.output[0])
