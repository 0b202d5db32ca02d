# The paper's second task, on its own data: ten samples of 110 handwritten words, two of each kind.
name: handwriting
languages: [ocr]
labelled: 110
samples: 10
methods: [gp, gp_crf, crf, joint_one_round, joint, joint_q]
parameters:
  all: {features: pixels, graph: letters, n_neighbors: 20, order: 2, sigma: 100, graph_strength: 0.1}
