"""A trained model: its weights, its file, and the predictor that is compiled from it."""
