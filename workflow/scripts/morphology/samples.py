from prgraph.study.jobs import job
from prgraph.study.morphology.samples import read_treebank, write_samples

with job(snakemake):
    params, output = snakemake.params, snakemake.output
    treebank = read_treebank(
        snakemake.wildcards.language, snakemake.input.source, params.own, params.max_sentences
    )
    samples = zip(params.samples, output.labelled, output.raw, strict=True)
    write_samples(treebank, params.split, samples, output.gold, output.held_out, params.held_out)
