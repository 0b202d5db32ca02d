from prgraph.corpus import Corpus
from prgraph.study.jobs import job
from prgraph.study.samples import held_out_sentences, untagged

with job(snakemake):
    gold, seed = Corpus.load(snakemake.input.gold), snakemake.params.seed
    untagged(gold, held_out_sentences(len(gold), seed)).save(snakemake.output[0])
