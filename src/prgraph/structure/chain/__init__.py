"""ChainScores -> ChainPosterior: forward-backward and decoding. Knows no words."""
