from prgraph.study.aggregation import write_csv
from prgraph.study.jobs import job
from prgraph.study.morphology.scoring import trees_table

with job(snakemake):
    gold = dict(zip(snakemake.params.languages, snakemake.input.gold, strict=True))
    runs = dict(zip(snakemake.input.parses, snakemake.params.runs, strict=True))
    write_csv(trees_table(gold, runs, snakemake.params.measures), snakemake.output[0])
