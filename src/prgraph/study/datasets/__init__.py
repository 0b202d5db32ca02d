"""The study's corpora: what they are, where they come from, and how to read them."""
