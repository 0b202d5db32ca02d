"""Named features of a token that depend on its tag, its likely lemma or its neighbours' tags."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from prgraph.data.corpus import Corpus
from prgraph.features.letters import bare
from prgraph.features.spelling import shape
from prgraph.learning.ranker import Description
from prgraph.morphology.edits import Edit, edit_between
from prgraph.morphology.text import Entry, Text

# What may stand between a word and the one that governs its case or mood.
_MODIFIERS = ("DET", "ADJ", "NUM", "ADV")
_LONGEST_ENDING = 16


def _scaled(scale: float, *names: str) -> dict[str, float]:
    return dict.fromkeys(names, scale)


def _grams(kind: str, text: str, *sizes: int) -> list[str]:
    return [kind + text[start : start + size] for size in sizes for start in range(len(text) - size + 1)]


def _of_entry(entry: Entry, vowels: dict[int, str]) -> Description:
    """Vowels are also masked, since harmony gives one ending several spellings."""
    word, tag, lemma = entry
    start, end, _ = edit_between(word, lemma) or Edit()
    tail, ending = word[2:][-_LONGEST_ENDING:] + ">", f"<{end.removed}>"
    masked_tail, masked_ending = (bare(each).translate(vowels) for each in (tail, ending))
    edits = [f"start {tuple(start)}", f"end {tuple(end)}", f"{tag} end {tuple(end)}"]
    edits += [f"{tag} adds {end.added}", f"{tag} removes {len(end.removed)}", f"{tag} same {lemma == word}"]
    edits += [f"kept {not end.removed}", f"kept start {not start.removed}"]
    return (
        _scaled(0.7, *edits)
        | _scaled(0.6, f"{tag}", f"{tag} is {word}", f"{tag} from {word[:2]}", f"second {word[1:2]}")
        | _scaled(0.6, *(f"{tag} ends {word[-size:]}" for size in (1, 2, 3, 4)), f"ends {word[-5:]}")
        | _scaled(0.4, *(f"{tag} lemma ends {lemma[-size:]}" for size in (1, 2, 3)))
        | _scaled(0.5, *(f"{tag} lemma has {lemma[-back : 1 - back]} at {back}" for back in (2, 3)))
        | _scaled(0.5, *_grams("ending ", ending, 1, 2, 3), *_grams("masked ending ", masked_ending, 2, 3, 4))
        | _scaled(0.4, *_grams("tail ", tail, 2, 3), *_grams("masked tail ", masked_tail, 3, 4))
        | _scaled(0.5, *(f"masked ends {masked_tail[-size:]}" for size in (3, 4, 5, 6, 7)))
    )


def _past_modifiers(corpus: Corpus, step: int) -> np.ndarray:
    """Each token's nearest neighbour on one side that is not a modifier, or -1."""
    is_modifier = np.array([*(tag in _MODIFIERS for tag in corpus.tagset), False])[np.append(corpus.tags, -1)]
    found = neighbour = corpus.shifted(np.arange(len(corpus.tags)), step, -1)
    for _ in range(6):
        found = np.where(is_modifier[found], neighbour[found], found)
    return found


def _by_distinct(
    template: Callable[..., Description], *columns: np.ndarray
) -> tuple[Iterable[Description], np.ndarray]:
    keys = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        keys = keys * (column.max(initial=0) + 2) + column + 1
    _, tokens, rows = np.unique(keys, return_index=True, return_inverse=True)
    return map(template, *(column[tokens].tolist() for column in columns)), rows


def templates(text: Text, vowels: str) -> Iterator[tuple[Iterable[Description], np.ndarray]]:
    """For each template, its distinct descriptions and which of them each token has."""
    corpus, tags = text.corpus, text.corpus.tags
    words, shapes = [*(entry.word for entry in text.entries), ""], list(map(shape, corpus.words))

    def beside(entry: int, tag: int) -> Description:
        return _scaled(0.5, f"{tag} by {words[entry]}", f"{tag} by end {words[entry][-2:]}")

    def among(first: int, second: int, tag: int) -> Description:
        return _scaled(
            0.5, f"{first}", f"{tag} by {first}", f"{first},{second}", f"{tag} by {first},{second}"
        )

    def further(entry: int, tag: int) -> Description:
        return _scaled(0.4, f"is {words[entry]}", f"{tag} then {words[entry]}", f"ends {words[entry][-2:]}")

    def governing(entry: int, theirs: int, tag: int) -> Description:
        return _scaled(
            0.4, f"{theirs}", f"is {words[entry]}", f"{tag} by {theirs}", f"{theirs} ends {words[entry][-2:]}"
        )

    masks = dict.fromkeys(map(ord, vowels), "V")
    yield (_of_entry(entry, masks) for entry in text.entries), text.entry_of_token
    yield _by_distinct(lambda word, tag: {f"{tag} {shapes[word]}": 0.7}, corpus.tokens, tags)
    for step in (-1, 1):
        entries = [corpus.shifted(text.entry_of_token, far * step, -1) for far in (1, 2)]
        theirs = [corpus.shifted(tags, far * step, -1) for far in (1, 2)]
        yield _by_distinct(beside, entries[0], tags)
        yield _by_distinct(among, *theirs, tags)
        yield _by_distinct(further, entries[1], theirs[0])
        head = _past_modifiers(corpus, step)
        head_entry, head_tag = np.append(text.entry_of_token, -1)[head], np.append(tags, -1)[head]
        yield _by_distinct(governing, head_entry, head_tag, tags)
