"""What the CRF sees of a corpus."""
