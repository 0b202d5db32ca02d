"""The labelling page: a local server, and the static files that it serves."""
