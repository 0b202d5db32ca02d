import sys

from prgraph.study.jobs import job
from prgraph.study.report.verification import VerificationError, verify

terminal = sys.stderr
with job(snakemake):
    try:
        summary = verify(snakemake.input.fresh, snakemake.params.published, snakemake.params.tolerance)
    except VerificationError as error:
        print(error.rows)
        print(error.rows, file=terminal)
        raise
    print(summary)
print(summary)
