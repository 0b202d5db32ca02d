"""A labelling project: one SQLite file with the text, the tag set and every answer."""
