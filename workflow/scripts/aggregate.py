from pathlib import Path

from prgraph.storage import load_arrays
from prgraph.study.jobs import job
from prgraph.study.measured import scores_table, write_csv

with job(snakemake):
    languages = [load_arrays(path)[0] for path in snakemake.input.scores]
    for path in snakemake.output:
        write_csv(scores_table(Path(path).stem, languages), path)
