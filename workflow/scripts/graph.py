from prgraph.graph.build import build_graph
from prgraph.settings import Settings
from prgraph.study.fits import read_text
from prgraph.study.jobs import job

with job(snakemake):
    build_graph(read_text(snakemake.input), Settings(**snakemake.params.settings)).save(snakemake.output[0])
