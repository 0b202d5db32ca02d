"""Reading and writing the files that users keep their sentences, lexicons and vectors in."""

from prgraph.formats.kinds import INPUT_FORMATS, OUTPUT_FORMATS
from prgraph.formats.lexicon import read_lexicon
from prgraph.formats.messages import InputWarning, options_spelt
from prgraph.formats.sentence import Sentence
from prgraph.formats.tag_checks import check_tags
from prgraph.formats.vectors import read_vectors
from prgraph.formats.writing import write_sentences

__all__ = [
    "INPUT_FORMATS",
    "OUTPUT_FORMATS",
    "InputWarning",
    "Sentence",
    "check_tags",
    "options_spelt",
    "read_lexicon",
    "read_vectors",
    "write_sentences",
]
