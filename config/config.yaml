# The default run, about five minutes on two cores.
name: quick
languages: [en, de, es, pt, sl, sv, it, nl]
max_sentences: 3000
labelled: 100
samples: 2
seed: 0
methods: [gp, gp_crf, crf, joint]
settings: [transductive]
parameters:
  joint: {max_iter: 10}
mirror: null
threads: 1
tolerance: 0.5
