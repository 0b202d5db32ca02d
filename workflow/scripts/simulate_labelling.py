from prgraph.base.archive import save_arrays
from prgraph.data.corpus import Corpus
from prgraph.study.active import simulate
from prgraph.study.jobs import job
from prgraph.study.samples import Split

with job(snakemake):
    split = Split(Corpus.load(snakemake.input.gold), **snakemake.params.split)
    run = {"language": snakemake.wildcards.language, "sample": int(snakemake.wildcards.sample)}
    rows = simulate(split, snakemake.params.design, (snakemake.params.split["seed"] + run["sample"]) % 2**32)
    save_arrays(snakemake.output[0], {"active": [run | row for row in rows]}, {})
