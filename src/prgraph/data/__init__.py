"""Sentences as arrays, and scoring them."""
