from prgraph.corpus import Corpus
from prgraph.study.fits import read_problem
from prgraph.study.jobs import job
from prgraph.study.peer import crfsuite_tags
from prgraph.study.predictions import Predictions

with job(snakemake):
    text, rules, settings = read_problem(snakemake.input, snakemake.params.settings)
    held_out = [Corpus.load(snakemake.input.held_out)] if snakemake.input.get("held_out") else []
    tags = crfsuite_tags(text.corpus, rules, settings, [text.corpus, *held_out])
    Predictions(rules.tagset, [], *tags).save(snakemake.output.tags)
