"""Similarity graphs over the tokens of a corpus."""
