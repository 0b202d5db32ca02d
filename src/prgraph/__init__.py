"""Semi-supervised tagging by graph-based posterior regularisation."""
