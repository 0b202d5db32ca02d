from pathlib import Path

from prgraph.base.archive import load_arrays
from prgraph.study.aggregation import scores_table, write_csv
from prgraph.study.jobs import job

with job(snakemake):
    languages = [load_arrays(path)[0] for path in snakemake.input.scores]
    for path in snakemake.output:
        write_csv(scores_table(Path(path).stem, languages), path)
