"""A feature for each word of the training text, which is known only by its hash."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from prgraph.base.stored import Stored, numbered
from prgraph.data.corpus import Corpus
from prgraph.features.forms import FOLDED, FORMS, WRITTEN, spelt_out
from prgraph.features.group import WINDOW, Block, FeatureGroup
from prgraph.features.hashing import Letters
from prgraph.features.privacy import stored_salt
from prgraph.numeric.blake import BLOCK, digest
from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.keys import numbers_of, slots_of
from prgraph.numeric.linalg import Rows, SparseRows
from prgraph.numeric.simd import pointer


class Hashes(NamedTuple):
    """The salt's bytes, and a table of the digests."""

    salt: np.ndarray
    table: np.ndarray


@inline
def _append_utf8(code: int, out: Any, size: int) -> int:
    more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)
    out[size] = code >> 6 * more | (0xFF80 >> more if more else 0)
    for byte in range(1, more + 1):
        out[size + byte] = 0x80 | code >> 6 * (more - byte) & 0x3F
    return size + more + 1


@kernel
def remainder_rows(forms: Letters, hashes: Hashes) -> Rows:
    """A word's folded form, and the word itself if it is spelt otherwise, as `privacy.hashed` has them."""
    codes, offsets, words = pointer(forms[0]), pointer(forms[1]), len(forms[1]) // FORMS
    indptr, keys, count, longest = np.zeros(words + 1, np.int64), np.empty(2 * words, np.int64), 0, 0
    for form in range(FORMS * words):
        longest = max(longest, offsets[form + 1] - offsets[form])
    message = np.empty((len(hashes.salt) + 4 * longest + BLOCK) // 8 + 1, np.int64)
    text = pointer(message.view(np.uint8))
    for at in range(len(hashes.salt)):
        text[at] = hashes.salt[at]
    for word in range(words):
        folded, written = FOLDED * words + word, WRITTEN * words + word
        length = offsets[written + 1] - offsets[written]
        differs = length != offsets[folded + 1] - offsets[folded]
        for at in range(length):
            differs |= codes[offsets[written] + at] != codes[offsets[folded] + at]
        for turn in range(1 + differs):
            form, size = written if turn else folded, len(hashes.salt)
            for at in range(offsets[form], offsets[form + 1]):
                size = _append_utf8(codes[at], text, size)
            for at in range(BLOCK):
                text[size + at] = 0
            keys[count] = digest(pointer(message), size)
            count += 1
        indptr[word + 1] = count
    return indptr, numbers_of(keys[:count], hashes.table), np.ones(count, np.float32)


@dataclass(frozen=True, eq=False)
class Remainders(FeatureGroup):
    """Their weights are what a word scored before the model lost its rare words, less what it scores now."""

    index: Mapping[str, int]
    salt: str

    @cached_property
    def hashes(self) -> Hashes:
        if set(map(len, self.index)) - {16} or (self.index and not self.salt):
            raise ValueError("these are not salted hashes")
        digests = np.frombuffer(bytes.fromhex("".join(self.index)), "<i8").copy()
        return Hashes(np.array(list(self.salt.encode(errors="surrogatepass")), np.uint8), slots_of(digests))

    def blocks(self, corpus: Corpus) -> dict[str, Block]:
        indptr, columns, ones = remainder_rows(spelt_out(corpus.words)[0], self.hashes)
        return {"remainders": Block(SparseRows(indptr, columns, ones, len(self.index)), WINDOW)}

    def stored(self) -> Stored:
        return Stored({"remainders": list(self.index), "remainders_salt": self.salt}, {})

    @classmethod
    def restored(cls, stored: Stored, other: Callable[[str], Any]) -> Self | None:
        if "remainders" not in stored.header:
            return None
        return cls(numbered(stored.header["remainders"]), stored_salt(stored.header, "remainders_salt"))
