from prgraph.data.corpus import Corpus
from prgraph.study.aggregation import write_csv
from prgraph.study.fits import read_product
from prgraph.study.jobs import job
from prgraph.study.letter_examples import letter_neighbours, misread_words
from prgraph.study.predictions import Predictions

with job(snakemake):
    gold, graph = Corpus.load(snakemake.input.gold), read_product("graph", snakemake.input.graph)
    write_csv(letter_neighbours(gold, graph), snakemake.output.neighbours)
    readings = map(Predictions.load, (snakemake.input.crf, snakemake.input.joint))
    write_csv(misread_words(gold, *readings), snakemake.output.misread)
