"""The largest input that prgraph accepts."""

MAX_SENTENCE_TOKENS = 10_000
MAX_TOKEN_CHARACTERS = 2_000
MAX_TAG_CHARACTERS = 200
MAX_LINE_CHARACTERS = 5_000_000
MAX_TAGS = 500
MAX_SECOND_ORDER_TAGS = 64
MAX_PARSED_WORDS = 200
"""A longer sentence is parsed in pieces."""
MAX_RELATIONS = 300
MAX_COLUMNS = 16_384
MAX_SHEET_ROWS = 1_048_576
MAX_WORKBOOK_TEXT_BYTES = 50_000_000
RAW_TOKENS_IN_MEMORY = 500_000
"""Past this, methods with word vectors train on a part of the raw text and count over the rest."""
VECTORS_KEPT = 100_000
"""Of a file of word vectors, by default. Past these, only the text's own words are kept."""
