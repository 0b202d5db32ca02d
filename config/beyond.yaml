# joint_plus against the paper's CRF and CRFsuite, on the ten whole corpora.
name: beyond
languages: [en, de, es, pt, da, sl, sv, el, it, nl]
samples: 3
methods: [crf, crfsuite, crf_plus, joint_plus]
parameters:
  # As in paper.yaml, whose first three samples this repeats. That run has their J.
  crf: {punctuation_tag: ".", order: 2}
experiments:
  label_efficiency:
    methods: [crfsuite]
    samples: 1
    vary: {labelled: [200, 400, 800]}
  # Danish is too small for this.
  label_efficiency_large:
    methods: [crfsuite]
    languages: [en, de, es, pt, sl, sv, el, it, nl]
    samples: 1
    vary: {labelled: [1600]}
  ablation:
    methods: [joint_plus]
    languages: [en, sl, sv]
    samples: 1
    vary:
      features: [affixes, scaled, ngrams]
      spelling_neighbors: [0]
      profile_folds: [0]
      graph_strength: [0]
      anchor: [0]
      max_iter: [16]
  sample_size:
    methods: [crf_plus, joint_plus]
    languages: [en, el]
    samples: 1
    vary: {labelled: [20, 500, 2000]}
