"""What the workflow needs beyond a tagger: public corpora, samples, scores, tables and figures."""
