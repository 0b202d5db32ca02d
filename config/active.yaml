# The labelling loop, simulated on the tuning languages. docs/results.md reads the results.
name: active
languages: [en, de, sv, sl, af, swa, yor, xho]
max_sentences: 4000
samples: 1
# The loop was tuned on the split of seed 0.
seed: 1
methods: []
active:
  sentences: 1400
  batch: 25
  budgets:
    random_sentences: [250, 1000, 4000, 8000]
    random_tokens: [250, 1000]
    chosen_sentences: [1000, 2000]
    chosen_tokens: [250, 500, 1000]
