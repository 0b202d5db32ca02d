# Two small generated corpora, with nothing to download. The tests use it.
name: toy
languages: [toy, toy2]
labelled: 20
samples: 2
parameters:
  joint: {max_iter: 5}
