# Chooses joint_cv's λ among the paper's four, from labelled sentences alone.
# Samples 0 and 1 of 50 sentences are the two halves of the first sample of paper.yaml.
name: cross_validation
languages: [en, sl, sv]
labelled: 50
samples: 2
methods: []
parameters:
  all: {punctuation_tag: ".", order: 2, exact_up_to: 1000000}
experiments:
  graph_strength:
    methods: [crf, joint]
    cross_validate: true
    vary: {graph_strength: [0.1, 0.5, 2]}
