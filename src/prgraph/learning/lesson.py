"""What a component that follows the tags learns from."""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from prgraph.data.corpus import Corpus
from prgraph.features.states import States
from prgraph.features.vectors import WordVectors
from prgraph.formats.sentence import Sentence
from prgraph.learning.trust import Worth

Known = Mapping[str, Sequence[str | None]]
"""For each column, each token's value or None."""


class ParserSettings(NamedTuple):
    raw_tokens: int = 12_000
    """How much raw text J over arcs takes. With 0, raw text serves only the tags and the word vectors."""
    graph_strength: float = 0.0
    """With 0, J is self-training."""


class Borrowed(NamedTuple):
    """Sentences of a related language, in the user's words and tags."""

    text: Corpus
    known: Known
    worth: dict[str, Worth]
    """Each component notes here what they were worth to a column."""


class Lesson(NamedTuple):
    text: Corpus
    """Every token is tagged, and the labelled sentences come first."""
    labelled: int
    known: Known
    """Of the columns to learn, for the labelled tokens."""
    seed: int
    readable: Container[str]
    """The only words that a model may spell out."""
    held_out: Callable[[], np.ndarray]
    """The labelled tokens' tag marginals, from taggers that have not seen their sentences."""
    earlier: Callable[[Corpus], list[Sentence]]
    """A tagged text, with the columns that the earlier components fill."""
    parsing: ParserSettings
    states: States | None
    """The tagger's encoder, if it has one."""
    vectors: WordVectors | None = None
    """The tagger's, if it has any."""
    borrowed: Borrowed | None = None
    streamed: Sequence[tuple[str, int]] = ()
    """The words of the raw text that follows `text`, with their counts."""
