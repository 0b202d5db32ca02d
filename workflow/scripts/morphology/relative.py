from prgraph.study.jobs import job
from prgraph.study.morphology.samples import read_treebank, save_conllu

with job(snakemake):
    params, language = snakemake.params, snakemake.wildcards.language
    save_conllu(
        read_treebank(language, snakemake.input.source, params.own, params.max_sentences), snakemake.output[0]
    )
