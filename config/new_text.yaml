# J on new text, against a CRF and `alternating`. Each has its best settings from tuning.yaml; these languages chose none.
name: new_text
languages: [es, pt, da, el, it, nl]
max_sentences: 2000
samples: 3
methods: [crf, crf_tuned, alternating, joint, joint_paper]
settings: [inductive]
parameters:
  crf: {order: 1, sigma: 20}
  alternating: {order: 1, sigma: 1, n_neighbors: 20}
  joint: {order: 1, sigma: 2, start_sigma: 5, n_neighbors: 20}
  joint_paper: {method: joint, order: 2, sigma: 100, start_sigma: 100, n_neighbors: 60}
