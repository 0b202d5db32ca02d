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
    """Threads take rows one at a time, score their new words side by side, and write in the same order."""

    def __init__(self, table: np.ndarray) -> None:
        self.keys, self.table, self.known = blank_slots(0), table, 0
        self.last_writer = threading.Lock()
        """Held by the thread that last took rows, until all rows so far have their scores."""
        self.is_spoilt = False

    def write(self, first: int, scores: np.ndarray) -> None:
        if (stop := first + len(scores)) > len(self.table):
            table = np.empty((2 * stop, *scores.shape[1:]), np.float32)
            table[:first] = self.table[:first]
            self.table = table
        self.table[first:stop] = scores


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

    def holding(self, tokens: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The tokens' rows, and a table in which those rows never change."""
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
                    first, earlier, contents.last_writer = contents.known, contents.last_writer, own
                    if len(contents.keys) < 2 * (first + len(rows)):
                        old, contents.keys = contents.keys, blank_slots(first + len(rows))
                        move_keys(old, contents.keys)
                    contents.known, size, longest = _number(
                        codes, self._seed, contents.keys, first, rows, new
                    )
                if longest > MAX_TOKEN_CHARACTERS:
                    checked_word(max(tokens, key=len))
                if size and not text.isascii():
                    learn(new[:size])
                scores = scorer(new[:size]) if size else self._blank
                with earlier:
                    if not contents.is_spoilt:
                        contents.write(first, scores)
                        return rows, contents.table
            except BaseException:
                contents.is_spoilt = True  # Some words have a row and no scores.
                raise
        return self.holding(tokens)
