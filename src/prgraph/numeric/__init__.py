"""Threads, vector instructions, linear algebra and L-BFGS. Knows nothing of tags."""
