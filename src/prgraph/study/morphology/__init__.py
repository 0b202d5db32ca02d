"""The comparison with UDPipe 1 on a treebank's other columns."""
