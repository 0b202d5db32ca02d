# J over a frozen XLM-R, on three small corpora. Needs prgraph[encoder].
name: encoder
languages: [sl, yor, da]
max_sentences: 2000
samples: 3
methods: [crf, joint_plus, joint_encoder]
