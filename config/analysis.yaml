# The talk's other claims: stronger baselines, new text, convergence, learning curves and sensitivity.
name: analysis
languages: [en, de, es, pt, sl, sv]
max_sentences: 2000
samples: 3
methods: [crf, crf_tuned, self_training, alternating, joint]
settings: [transductive, inductive]
experiments:
  learning_curve:
    methods: [crf, joint]
    languages: [en, de, sv]
    samples: 2
    vary: {labelled: [25, 50, 100, 300, 1000]}
  unlabelled_text:
    methods: [crf, joint]
    languages: [en, de, sv]
    samples: 2
    setting: inductive
    vary: {sentences: [200, 400, 800, 1600]}
  sensitivity:
    methods: [crf, joint]
    languages: [en, sl, sv]
    samples: 1
    vary: {graph_strength: [0.01, 0.1, 0.3, 1, 3, 10], n_neighbors: [5, 15, 60, 120]}
neighbourhood: {language: en, word: run}
