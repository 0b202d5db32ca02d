import pandas as pd

from prgraph.base.archive import load_arrays
from prgraph.study.aggregation import write_csv
from prgraph.study.jobs import job

with job(snakemake):
    write_csv(pd.DataFrame(load_arrays(path)[0] for path in snakemake.input.summaries), snakemake.output[0])
