from prgraph.corpus import Corpus
from prgraph.study.jobs import job
from prgraph.study.samples import training_sentences, untagged

with job(snakemake):
    gold, seed = Corpus.load(snakemake.input.gold), snakemake.params.seed
    untagged(gold, training_sentences(len(gold), seed, *snakemake.params.text)).save(snakemake.output[0])
