"""The scores of the words that a predictor has met, so that each is scored once."""

import secrets
import threading
from collections.abc import Sequence
from functools import cached_property
from unicodedata import is_normalized

import numpy as np

from prgraph.base.limits import MAX_TOKEN_CHARACTERS
from prgraph.data.corpus import checked_word
from prgraph.features.forms import learn
from prgraph.features.hashing import encoded, mixed, terminated
from prgraph.numeric.compiling import kernel
from prgraph.numeric.keys import blank_slots, entered, move_keys
from prgraph.numeric.simd import pointer
from prgraph.tagging.model.scorer import WordScorer
from prgraph.tagging.model.table import blank_table
from prgraph.tagging.model.weights import Model

# Past this many scores the table starts again, so that memory does not grow with the text.
_MOST_SCORES = 1 << 24


@kernel
def _number(
    codes: np.ndarray, seed: int, keys: np.ndarray, known: int, rows: np.ndarray, new: np.ndarray
) -> tuple[int, int, int]:
    """Give each encoded token its row, and copy the words that are new.

    Returns the number of words that are then known, that of the codes copied, and the longest new word.
    """
    text, start, copied, longest = pointer(codes), 0, 0, 0
    for token in range(len(rows)):
        key, stop = seed, start
        while text[stop]:
            key, stop = mixed(key, text[stop]), stop + 1
        rows[token] = entered(pointer(keys), len(keys), key, known)
        if rows[token] == known:
            for at in range(start, stop + 1):
                pointer(new)[copied + at - start] = text[at]
            known, copied, longest = known + 1, copied + stop + 1 - start, max(longest, stop - start)
        start = stop + 1
    return known, copied, longest


class _Contents:
    def __init__(self, table: np.ndarray) -> None:
        self.keys, self.table, self.known = blank_slots(0), table, 0
        self.unfinished: set[threading.Lock] = set()
        """A lock for each call that has taken rows and is still scoring their words."""
        self.is_spoilt, self._writing = False, threading.Lock()

    def write(self, first: int, scores: np.ndarray) -> None:
        with self._writing:
            if (stop := first + len(scores)) > len(self.table):
                table = np.empty((2 * stop, *scores.shape[1:]), np.float32)
                table[: len(self.table)] = self.table
                self.table = table
            self.table[first:stop] = scores


Claim = tuple[Sequence[str], np.ndarray, _Contents, "list[threading.Lock]"]
"""Some tokens, their rows, where those are, and the calls that may still be filling them."""


class WordTable:
    """A row for each word, which it knows by a key. Threads may share one."""

    def __init__(self, model: Model) -> None:
        self._model, self._taking, self._blank = model, threading.Lock(), blank_table(model, 0)
        self._contents, self._most = _Contents(self._blank), _MOST_SCORES // blank_table(model, 1).size
        # A secret, so that nobody can make up a word that takes another's row.
        self._seed = secrets.randbits(62)

    @cached_property
    def _scorer(self) -> WordScorer:
        return WordScorer(self._model)

    def claim(self, tokens: Sequence[str]) -> Claim:
        """Give the tokens rows, one thread at a time, and score the words that no other has claimed."""
        if not is_normalized("NFC", text := terminated(tokens)):
            text = terminated(tokens := list(map(checked_word, tokens)))
        codes, own, contents = encoded(tokens, text), threading.Lock(), self._contents
        rows, new = np.empty(len(tokens), np.int32), np.empty(len(codes), np.int32)
        with own:
            try:
                with self._taking:
                    if self._contents.is_spoilt or self._contents.known > self._most:
                        self._contents = _Contents(self._blank)
                    contents, scorer = self._contents, self._scorer
                    first, keys, earlier = contents.known, contents.keys, list(contents.unfinished)
                    contents.unfinished.add(own)
                    if len(keys) < 2 * (first + len(rows)):
                        contents.keys = blank_slots(first + len(rows))
                        move_keys(keys, keys := contents.keys)
                    contents.known, size, longest = _number(codes, self._seed, keys, first, rows, new)
                if longest > MAX_TOKEN_CHARACTERS:
                    checked_word(max(tokens, key=len))
                if size:
                    if not text.isascii():
                        learn(new[:size])
                    contents.write(first, scorer(new[:size]))
            except BaseException:
                contents.is_spoilt = True  # Some words have a row and no scores.
                raise
            contents.unfinished.remove(own)
        return tokens, rows, contents, earlier

    def holding(self, claim: Claim) -> tuple[np.ndarray, np.ndarray]:
        """The tokens' rows, and a table in which those rows never change. It may wait for other threads."""
        tokens, rows, contents, earlier = claim
        for lock in earlier:
            with lock:
                pass
        return self.holding(self.claim(tokens)) if contents.is_spoilt else (rows, contents.table)
