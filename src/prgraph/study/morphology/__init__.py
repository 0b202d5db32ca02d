"""The comparison with UDPipe 1 on a treebank's cuts and its other columns."""
