"""One module per training method, each a composition of `prgraph.learning`."""
