"""Named features of a token that depend on its tag, its likely lemma or its neighbours' tags."""

from collections.abc import Iterator

import numpy as np

from prgraph.data.corpus import Corpus
from prgraph.features.letters import bare
from prgraph.features.spelling import shape
from prgraph.learning.descriptions import Descriptions, Features, Fields
from prgraph.morphology.edits import edits_between
from prgraph.morphology.text import Text, in_columns
from prgraph.numeric.keys import KeyTable, paired, runs
from prgraph.numeric.strings import Strings

# What may stand between a word and the one that governs its case or mood.
_MODIFIERS = ("DET", "ADJ", "NUM", "ADV")
_LONGEST_ENDING = 16
_END = "end ({end}, {removed!r}, {added!r})"
_BESIDE = 0.5, "{tag} by {word}", "{tag} by end {word[-2:]}"
_AMONG = 0.5, "{first}", "{tag} by {first}", "{first},{second}", "{tag} by {first},{second}"
_FURTHER = 0.4, "is {word}", "{tag} then {word}", "ends {word[-2:]}"
_GOVERNING = 0.4, "{theirs}", "is {word}", "{tag} by {theirs}", "{theirs} ends {word[-2:]}"


def _grams(fields: Fields, value: float, kind: str, texts: Strings, *sizes: int) -> Iterator[Features]:
    for size in sizes:
        rows, starts = runs(np.maximum(0, texts.sizes - size + 1))
        yield fields.at(rows, gram=texts.take(rows)[starts : starts + size]).named(value, kind + " {gram}")


def _of_entries(word: Strings, tag: np.ndarray, lemma: Strings, vowels: str) -> Descriptions:
    """Vowels are also masked, since harmony gives one ending several spellings."""
    start, end, _ = edits_between(word, lemma)[0]
    pieces = Fields(len(tag), tail=word[2:][-_LONGEST_ENDING:], removed=end.removed)
    tail, ending = pieces.filled("{tail}>"), pieces.filled("<{removed}>")
    masked_tail, masked_ending = (
        each.translated(lambda letter: "V" if bare(letter) in vowels else bare(letter))
        for each in (tail, ending)
    )
    fields = Fields(
        len(tag),
        word=word,
        tag=tag,
        lemma=lemma,
        masked=masked_tail,
        same=word.keys == lemma.keys,
        start=start.depth,
        old=start.removed,
        new=start.added,
        opens=start.removed.sizes == 0,
        end=end.depth,
        removed=end.removed,
        added=end.added,
        size=end.removed.sizes,
        kept=end.removed.sizes == 0,
    )
    edits = ["start ({start}, {old!r}, {new!r})", _END, "{tag} " + _END, "{tag} adds {added}"]
    edits += ["{tag} removes {size}", "{tag} same {same}", "kept {kept}", "kept start {opens}"]
    features = [
        fields.named(0.7, *edits),
        fields.named(0.6, "{tag}", "{tag} is {word}", "{tag} from {word[:2]}", "second {word[1:2]}"),
        fields.named(0.6, *(f"{{tag}} ends {{word[-{size}:]}}" for size in (1, 2, 3, 4)), "ends {word[-5:]}"),
        fields.named(0.4, *(f"{{tag}} lemma ends {{lemma[-{size}:]}}" for size in (1, 2, 3))),
        fields.named(0.5, "{tag} lemma has {lemma[-2:-1]} at 2", "{tag} lemma has {lemma[-3:-2]} at 3"),
        *_grams(fields, 0.5, "ending", ending, 1, 2, 3),
        *_grams(fields, 0.5, "masked ending", masked_ending, 2, 3, 4),
        *_grams(fields, 0.4, "tail", tail, 2, 3),
        *_grams(fields, 0.4, "masked tail", masked_tail, 3, 4),
        fields.named(0.5, *(f"masked ends {{masked[-{size}:]}}" for size in (3, 4, 5, 6, 7))),
    ]
    return Descriptions(len(tag), features)


def _past_modifiers(corpus: Corpus, step: int) -> np.ndarray:
    """Each token's nearest neighbour on one side that is not a modifier, or -1."""
    is_modifier = np.array([*(tag in _MODIFIERS for tag in corpus.tagset), False])[np.append(corpus.tags, -1)]
    found = neighbour = corpus.shifted(np.arange(len(corpus.tags)), step, -1)
    for _ in range(6):
        found = np.where(is_modifier[found], neighbour[found], found)
    return found


def _by_distinct(templates: tuple, **columns: Strings | np.ndarray) -> tuple[Descriptions, np.ndarray]:
    """`templates` starts with their value."""
    table = KeyTable(paired(*(each.keys if isinstance(each, Strings) else each for each in columns.values())))
    fields = Fields(len(table), **{name: column.take(table.firsts) for name, column in columns.items()})
    return Descriptions(len(table), [fields.named(*templates)]), table.numbers


def templates(text: Text, vowels: str) -> Iterator[tuple[Descriptions, np.ndarray]]:
    """For each template, its distinct descriptions and which of them each token has."""
    corpus, tags, columns = text.corpus, text.corpus.tags, in_columns(text.entries)
    words, shapes = Strings.stacked(columns[0], Strings.of([""])), Strings.of(map(shape, corpus.words))
    yield _of_entries(*columns, vowels), text.entry_of_token
    yield _by_distinct((0.7, "{tag} {shape}"), shape=shapes.take(corpus.tokens), tag=tags)
    for step in (-1, 1):
        near, far = (words.take(corpus.shifted(text.entry_of_token, each * step, -1)) for each in (1, 2))
        first, second = (corpus.shifted(tags, each * step, -1) for each in (1, 2))
        yield _by_distinct(_BESIDE, word=near, tag=tags)
        yield _by_distinct(_AMONG, first=first, second=second, tag=tags)
        yield _by_distinct(_FURTHER, word=far, tag=first)
        head = _past_modifiers(corpus, step)
        word, theirs = words.take(np.append(text.entry_of_token, -1)[head]), np.append(tags, -1)[head]
        yield _by_distinct(_GOVERNING, word=word, theirs=theirs, tag=tags)
