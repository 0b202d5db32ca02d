"""A related language's treebank, made to fit the user's text."""
