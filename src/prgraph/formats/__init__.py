"""Reading and writing the files that users keep their sentences, lexicons and vectors in."""

from prgraph.formats.kinds import INPUT_FORMATS as INPUT_FORMATS
from prgraph.formats.kinds import OUTPUT_FORMATS as OUTPUT_FORMATS
from prgraph.formats.lexicon import read_lexicon as read_lexicon
from prgraph.formats.messages import InputWarning as InputWarning
from prgraph.formats.messages import options_spelt as options_spelt
from prgraph.formats.sentence import Sentence as Sentence
from prgraph.formats.tag_checks import check_tags as check_tags
from prgraph.formats.vectors import read_vectors as read_vectors
from prgraph.formats.writing import write_sentences as write_sentences
