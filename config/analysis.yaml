# Learning curves, sensitivity and a look at the graph, on tuning languages.
name: analysis
languages: [en, sl, sv]
max_sentences: 2000
samples: 2
methods: [crf, joint]
experiments:
  learning_curve:
    methods: [crf, joint]
    languages: [en, sv]
    vary: {labelled: [25, 50, 100, 300, 1000]}
  unlabelled_text:
    methods: [crf, joint]
    languages: [en, sv]
    setting: inductive
    vary: {sentences: [200, 400, 800, 1600]}
  sensitivity:
    methods: [crf, joint]
    samples: 1
    vary: {graph_strength: [0.03, 0.1, 0.3, 1, 3], n_neighbors: [5, 10, 20, 40, 60, 120]}
neighbourhood: {language: en, word: run}
