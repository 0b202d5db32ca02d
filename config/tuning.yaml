# The same ten settings for each of three methods, scored on new text of three tuning languages.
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
experiments:
  new_text:
    methods: [crf, crf_order_1, alternating, alternating_order_1, joint, joint_order_1]
    setting: inductive
    vary: {sigma: [0.5, 2, 5, 20]}
