"""Reading and writing the files that users keep their sentences, lexicons and vectors in."""

from prgraph.formats.lexicon import read_lexicon
from prgraph.formats.lines import InputWarning
from prgraph.formats.reading import INPUT_FORMATS, read_sentences
from prgraph.formats.sentence import Sentence
from prgraph.formats.vectors import read_vectors
from prgraph.formats.writing import OUTPUT_FORMATS, write_sentences

__all__ = [
    "INPUT_FORMATS",
    "OUTPUT_FORMATS",
    "InputWarning",
    "Sentence",
    "read_lexicon",
    "read_sentences",
    "read_vectors",
    "write_sentences",
]
