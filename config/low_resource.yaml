# The same comparison as beyond.yaml on four small corpora, with the full UPOS tag set.
name: low_resource
languages: [af, swa, xho, yor]
samples: 3
methods: [crf, crfsuite, crf_plus, joint_plus]
parameters:
  unanchored: {method: joint_plus, anchor: 0}
experiments:
  label_efficiency:
    methods: [crfsuite]
    samples: 1
    vary: {labelled: [200, 400, 800]}
  crfsuite_sigma:
    methods: [crfsuite]
    samples: 1
    vary: {sigma: [3, 100]}
  ablation:
    methods: [joint_plus]
    samples: 1
    vary:
      features: [affixes, scaled, ngrams]
      spelling_neighbors: [0]
      profile_folds: [0]
      graph: [trigram]
      graph_strength: [0]
  no_vectors:
    methods: [crf_plus]
    samples: 1
    vary: {vector_size: [0]}
  rounds:
    methods: [joint_plus, unanchored]
    samples: 1
    vary: {max_iter: [16]}
  sample_size:
    methods: [crf_plus, joint_plus]
    samples: 1
    vary: {labelled: [20, 1000]}
  # 100 sentences are the labelled ones alone.
  new_text:
    methods: [crfsuite, crf_plus, joint_plus]
    setting: inductive
    samples: 1
    vary: {sentences: [100]}
