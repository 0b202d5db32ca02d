# The paper's protocol and settings: ten languages, whole corpora, ten disjoint samples.
name: paper
languages: [en, de, es, pt, da, sl, sv, el, it, nl]
max_sentences: null
samples: 10
methods: [gp, gp_crf, crf, joint_one_round, joint, joint_cv]
parameters:
  all: {punctuation_tag: ".", order: 2, n_neighbors: 60, exact_up_to: 1000000}
  crf: {sigma: 100}
  joint: {sigma: 100, start_sigma: 100, graph_strength: 1, max_iter: 20, tol: 0.01, e_steps: 10, step_size: 0.2}
experiments:
  # Figure 1b.
  portuguese_sizes:
    methods: [crf, joint]
    languages: [pt]
    samples: 1
    vary: {labelled: [50, 100, 150, 200, 300, 400, 500]}
  # Each corpus cut to about the size of the smallest, which is Danish.
  corpus_size:
    methods: [crf, joint]
    samples: 3
    vary: {sentences: [1000]}
  # The neighbours that tuning.yaml chooses, on the languages that had no part in that.
  fewer_neighbours:
    methods: [crf, joint]
    languages: [es, pt, da, el, it, nl]
    samples: 3
    vary: {n_neighbors: [20]}
