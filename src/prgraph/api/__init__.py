"""The pipeline of components, and the two fronts that the manual shows."""
