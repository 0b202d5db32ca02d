# Why the paper's settings give less than its 28% here: one change at a time, on the first sample of paper.yaml.
name: ablations
languages: [en, de, es, pt, da, sl, sv, el, it, nl]
samples: 1
methods: [crf, joint]
parameters:
  all: {punctuation_tag: ".", order: 2, exact_up_to: 1000000}
experiments:
  paper_gap:
    methods: [crf, joint]
    vary:
      sentences: [1000, 4000]
      graph_strength: [0.1]
      n_neighbors: [15]
      max_iter: [8]
      suffixes: [induced]
      tags_from: [q]
