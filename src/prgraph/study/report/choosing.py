"""What the table and the figure of the labelling loop share."""

STRATEGIES = {
    "random_sentences": "Random sentences",
    "random_tokens": "Random tokens",
    "chosen_sentences": "Chosen sentences",
    "chosen_tokens": "Chosen tokens",
}
READING = 0.1
"""What reading a token is taken to cost, in answers. It is an assumption, and not a measurement."""
