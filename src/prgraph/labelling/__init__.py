"""From raw text to a tagged corpus: what to ask, and where the answers are kept."""
