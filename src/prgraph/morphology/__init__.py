"""A treebank's other columns, given the tagger's UPOS: features, lemmas, XPOS and multiword tokens."""
