# A head start from a related language's treebank. docs/results.md has the protocol.
name: related
languages: [nl_ud, gd, da, tr, af, ga]
samples: 2
methods: []
related:
  held_out: 400
  labelled: [0, 10, 30, 50, 100]
  # Danish is far from Dutch, and Turkish is no relative of Greek and has another script.
  relatives: {nl_ud: af, gd: ga, da: nl_ud, tr: el, af: nl_ud, ga: gd}
  # These get features and trees too, on the first sample.
  trees: [nl_ud, gd]
