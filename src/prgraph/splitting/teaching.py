"""A cutter from labelled sentences and raw text."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from prgraph.base.characters import normalise
from prgraph.base.orthography import Extent
from prgraph.formats.sentence import Sentence
from prgraph.learning.ranker import Choices, Options
from prgraph.splitting.atoms import atoms_of
from prgraph.splitting.cues import PRIORS
from prgraph.splitting.cutter import LONGEST_KEPT, Cutter
from prgraph.splitting.end_cues import Ending, end_cue, end_features, is_stop
from prgraph.splitting.habits import habits_of
from prgraph.splitting.token_cues import token_cue, token_features
from prgraph.splitting.variants import APOSTROPHES

_SIGMA = 1.0
_SMALLEST_WEIGHT = 0.01
# So that an apostrophe that Unicode counts as a letter teaches that its variants are letters too.
_STRAIGHT = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))

Example = tuple[list[str], bool, str]
"""A place's cue and features, whether a boundary falls there, and the text around it."""


def taught(cutter: Cutter, labelled: Sequence[Sentence], raw: Iterable[str]) -> Cutter:
    text, tokens, ends = _as_running_text(labelled)
    stops = frozenset(filter(None, (_final_mark(each.written_forms) for each in labelled)))
    cutter = replace(cutter, habits=habits_of("\n".join([text, *raw])), stops=stops)
    examples = chain(
        _token_examples(cutter, text.translate(_STRAIGHT), tokens), _end_examples(cutter, text, tokens, ends)
    )
    return replace(cutter, weights=_weights(examples))


def kept_whole(sentences: Sequence[Sequence[str]]) -> list[str]:
    """The tokens that the priors would cut up, but which the sentences have whole more often than not."""
    plain, rows = Cutter(), [tuple(map(normalise, sentence)) for sentence in sentences]
    whole = Counter(chain.from_iterable(rows))
    parts = {
        token: tuple(pieces)
        for token in whole
        if len(token) <= LONGEST_KEPT and len(pieces := plain.words(token)) > 1
    }
    openings, lengths = {pieces[:2] for pieces in parts.values()}, set(map(len, parts.values()))
    in_parts = Counter(
        tokens[start : start + length]
        for tokens in rows
        for start in range(len(tokens))
        if tokens[start : start + 2] in openings
        for length in lengths
        if start + length <= len(tokens)
    )
    return sorted(token for token, pieces in parts.items() if whole[token] > in_parts[pieces])


def _as_running_text(labelled: Sequence[Sentence]) -> tuple[str, list[Extent], set[int]]:
    """The text, its written tokens, and the numbers of those that end a sentence."""
    pieces, tokens, ends, size = [], [], set(), 0
    for sentence in labelled:
        written = [each for each in sentence.written() if each.form]
        spaces = [sentence.space_after[each.stop - 1] for each in written] if sentence.space_after else []
        spaces = spaces or _likely_spaces([each.form for each in written])
        for token, space in zip(written, [*spaces[:-1], True], strict=False):
            tokens.append((size, size + len(token.form)))
            pieces.append(token.form + " " * space)
            size += len(pieces[-1])
        ends.add(len(tokens) - 1)
    return "".join(pieces), tokens, ends


def _likely_spaces(forms: Sequence[str]) -> list[bool]:
    """For a file that lacks them: stops, quotes and brackets lean on the words that they belong to."""
    spaces, quotes = [True] * len(forms), Counter[str]()
    for at, form in enumerate(forms):
        if len(set(form)) == 1 and not form.isalnum():
            kind, quotes[form] = unicodedata.category(form[0]), quotes[form] + 1
            is_straight = form[0] in "'\""
            if kind in ("Ps", "Pi") or form in "¿¡" or (is_straight and quotes[form] % 2):
                spaces[at] = False
            elif at and (kind in ("Pe", "Pf") or is_straight or form in ",:;" or is_stop(form, 0, len(form))):
                spaces[at - 1] = False
    return spaces


def _final_mark(forms: Sequence[str]) -> str:
    for form in filter(None, reversed(forms)):
        if any(map(str.isalnum, form)):
            break
        if unicodedata.category(form[-1]) not in ("Pe", "Pf", "Pi") and form[-1] not in "'\"":
            return form[-1]
    return ""


def _token_examples(cutter: Cutter, text: str, tokens: Sequence[Extent]) -> Iterator[Example]:
    starts, seen = {start for start, _ in tokens}, set()
    for start, chunk, around in cutter.chunks(text):
        if chunk.isalpha() and chunk.isascii():
            continue
        cuts = tuple(at for at in range(len(chunk)) if start + at in starts)
        if (chunk, around, cuts) not in seen:
            seen.add((chunk, around, cuts))
            atoms = atoms_of(chunk, cutter.letters, cutter.language)
            for at in range(1, len(atoms.forms)):
                cue = token_cue(atoms, at, around, cutter.habits, cutter.language)
                nearby = "".join(atoms.forms[max(at - 2, 0) : at + 2]).lower()
                yield [cue, *token_features(atoms, at, cue, around)], atoms.starts[at] in cuts, nearby


def _end_examples(cutter: Cutter, text: str, tokens: Sequence[Extent], ends: set[int]) -> list[Example]:
    examples: list[Example] = []
    places = {tokens[token][1] for token in ends if token >= 0}

    def is_end(ending: Ending) -> bool:
        cue, own = end_cue(ending, cutter.habits), ending.tokens[ending.first : ending.last + 1]
        nearby = text[max(own[0][0] - 10, 0) : own[-1][1] + 10]
        examples.append(
            (
                [cue, *end_features(ending, cue, cutter.habits)],
                any(stop in places for _, stop in own),
                nearby,
            )
        )
        return examples[-1][1]

    # Once more round to the first word, so that the last sentence's end is an example too.
    again = [(len(text), len(text) + tokens[0][1])] if tokens else []
    text += text[:40]
    list(cutter.sentences(text, chain(tokens, again), is_end))
    return examples


def _weights(examples: Iterable[Example]) -> dict[str, float]:
    """A text that recurs counts once, since new text is cut by what many different words have in common."""
    texts: dict[tuple[str, ...], tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for features, is_boundary, nearby in examples:
        texts[tuple(features)][is_boundary].add(nearby)
    if not texts:
        return {}
    options, index = Options.of(Choices.listed([[{}, dict.fromkeys(features, 1.0)] for features in texts]))
    counts = np.array([len(each) for pair in texts.values() for each in pair], np.float32)
    priors = np.array([PRIORS.get(name, 0) for name in index.names], np.float32)
    changes = options.fit(counts, _SIGMA, priors)
    return {
        name: round(prior + change, 3)
        for name, prior, change in zip(index.names, priors.tolist(), changes.tolist(), strict=True)
        if abs(change) >= _SMALLEST_WEIGHT
    }
