from prgraph.corpus import Corpus
from prgraph.study.jobs import job
from prgraph.study.samples import labelled_sample, training_sentences, with_sample

with job(snakemake):
    gold, seed = Corpus.load(snakemake.input.gold), snakemake.params.seed
    training = training_sentences(len(gold), seed, *snakemake.params.text)
    sample = labelled_sample(
        len(gold), int(snakemake.wildcards.labelled), int(snakemake.wildcards.sample), seed
    )
    with_sample(gold, training, sample).save(snakemake.output[0])
