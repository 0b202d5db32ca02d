from prgraph.base.archive import save_arrays
from prgraph.data.corpus import Corpus
from prgraph.study.jobs import job
from prgraph.study.plan import Run
from prgraph.study.predictions import Predictions
from prgraph.study.samples import Split
from prgraph.study.scoring import score

with job(snakemake):
    split = Split(Corpus.load(snakemake.input.gold), **snakemake.params.split)
    runs = map(Run._make, snakemake.params.runs)
    results = zip(runs, map(Predictions.load, snakemake.input.predictions), strict=True)
    save_arrays(snakemake.output[0], score(split, results), {})
