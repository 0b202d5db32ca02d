from prgraph.data.corpus import Corpus
from prgraph.study.aggregation import write_csv
from prgraph.study.fits import read_model, read_product
from prgraph.study.jobs import job
from prgraph.study.neighbourhood import neighbourhood

with job(snakemake):
    models = {method: read_model(snakemake.input[method]) for method in ("crf", "joint")}
    corpus, graph = Corpus.load(snakemake.input.text), read_product("graph", snakemake.input.graph)
    vertices, edges = neighbourhood(corpus, graph, models, snakemake.params.word)
    write_csv(vertices, snakemake.output.vertices)
    write_csv(edges, snakemake.output.edges)
