"""Learning tags that only a lexicon names."""

import numpy as np

from prgraph.base.stored import numbered
from prgraph.data.corpus import NO_TAG, Corpus
from prgraph.data.spans import is_bio
from prgraph.tagging.rules import Lexicon, normalised_lexicon

# More would let the commonest words drown the rest.
_USES_PER_WORD = 5


def seeded(corpus: Corpus, lexicon: Lexicon) -> Corpus:
    """If the lexicon has new tags, add them, and label a few uses of each word that has one tag."""
    entries = normalised_lexicon(lexicon)
    if not (new := set().union(*entries.values()).difference(corpus.tagset)):
        return corpus
    corpus = corpus.with_more_tags(new)
    tagset, index = corpus.tagset, numbered(list(corpus.tagset))
    # A word that continues a span may open one too.
    unsure = {tag for tag in tagset if tag[0] == "I"} if is_bio(tagset) else set()
    sure = {word: index[own[0]] for word, own in entries.items() if len(own) == 1 and own[0] not in unsure}
    of_token = np.array([sure.get(word, NO_TAG) for word in corpus.words], np.int32)[corpus.tokens]
    uses = np.flatnonzero((of_token != NO_TAG) & ~np.isin(corpus.sentence_of_token, corpus.tagged_sentences))
    uses = uses[np.argsort(corpus.tokens[uses], kind="stable")]
    words = corpus.tokens[uses]
    first = uses[np.arange(len(uses)) - np.searchsorted(words, words) < _USES_PER_WORD]
    corpus.tags[first] = of_token[first]
    return corpus
