"""Reading and writing the files that users keep their sentences, lexicons and vectors in."""

from prgraph.formats.kinds import INPUT_FORMATS, OUTPUT_FORMATS
from prgraph.formats.lexicon import read_lexicon
from prgraph.formats.messages import InputWarning, options_spelt
from prgraph.formats.reading import read_sentences
from prgraph.formats.sentence import Sentence
from prgraph.formats.tag_checks import check_tags
from prgraph.formats.tokenizer import kept_whole, tokenize
from prgraph.formats.vectors import read_vectors
from prgraph.formats.writing import write_sentences

__all__ = [
    "INPUT_FORMATS",
    "OUTPUT_FORMATS",
    "InputWarning",
    "Sentence",
    "check_tags",
    "kept_whole",
    "options_spelt",
    "read_lexicon",
    "read_sentences",
    "read_vectors",
    "tokenize",
    "write_sentences",
]
