# The paper's second task, on its own data: ten samples of 110 handwritten words, two of each kind.
name: handwriting
languages: [ocr]
labelled: 110
samples: 10
methods: [gp, gp_crf, crf, joint_one_round, joint, joint_q]
parameters:
  all: {features: pixels, graph: letters, n_neighbors: 20, order: 2, sigma: 100, graph_strength: 0.1}
  # The paper's M-step runs to convergence, which takes longer on pixels than on words.
  # benchmarks/cross_validate_joint.py chooses the rounds.
  joint: {m_steps: 60, max_iter: 5}
experiments:
  # Why J does better here than in the paper, which allows it twenty rounds.
  paper_rounds:
    methods: [joint]
    samples: 2
    vary: {max_iter: [20]}
