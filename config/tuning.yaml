# The same settings tried for each of three methods, on new text of three tuning languages. new_text.yaml takes the best.
name: tuning
languages: [en, sl, sv]
max_sentences: 2000
samples: 1
methods: []
parameters:
  crf: {sigma: 1}
  alternating: {sigma: 1}
  joint: {sigma: 1, start_sigma: 5}
  crf_order_1: {method: crf, order: 1}
  alternating_order_1: {method: alternating, order: 1}
  joint_order_1: {method: joint, order: 1}
  joint_sigma_2: {method: joint, order: 1, sigma: 2}
experiments:
  prior_and_order:
    methods: [crf, crf_order_1, alternating, alternating_order_1, joint, joint_order_1]
    setting: inductive
    vary: {sigma: [0.5, 2, 5, 20]}
  # From the best of those, for the two that have a graph.
  graph:
    methods: [alternating_order_1, joint_sigma_2]
    setting: inductive
    vary: {n_neighbors: [5, 10, 20, 40, 120], graph_strength: [0.1, 0.3, 3, 10, 30]}
