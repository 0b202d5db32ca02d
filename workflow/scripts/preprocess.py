from prgraph.base.archive import save_arrays
from prgraph.study.datasets.gold import read_gold
from prgraph.study.jobs import job

with job(snakemake):
    gold, summary = read_gold(
        snakemake.wildcards.language, snakemake.input[0], snakemake.params.own, snakemake.params.max_sentences
    )
    gold.save(snakemake.output.gold)
    save_arrays(snakemake.output.summary, summary, {})
