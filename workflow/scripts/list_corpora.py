import pandas as pd

from prgraph.storage import load_arrays
from prgraph.study.jobs import job
from prgraph.study.measured import write_csv

with job(snakemake):
    write_csv(pd.DataFrame(load_arrays(path)[0] for path in snakemake.input.summaries), snakemake.output[0])
