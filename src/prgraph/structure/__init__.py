"""Distributions over the labellings of a sentence."""
