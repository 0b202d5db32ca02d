"""BLAKE2b (RFC 7693) with a digest of eight bytes, for kernels, which cannot call `hashlib`."""

from typing import Any

import numpy as np

from prgraph.numeric.compiling import inline
from prgraph.numeric.simd import advance, rotated

BLOCK = 128
_IV = tuple(
    np.frombuffer(
        bytes.fromhex(
            "6a09e667f3bcc908 bb67ae8584caa73b 3c6ef372fe94f82b a54ff53a5f1d36f1"
            "510e527fade682d1 9b05688c2b3e6c1f 1f83d9abfb41bd6b 5be0cd19137e2179"
        ),
        ">i8",
    ).tolist()
)
_PARAMETERS = 0x01010008
_ORDERS = (
    "0123456789abcdef ea489fd61c02b753 b8c052fdae367194 7931dcbe265a40f8 905724afe1bc683d"
    "2c6a0b834d75fe19 c51fed4a0763928b db7ec13950f4862a 6fe9b308c2d714a5 a2847615fb9e3cd0"
)
_SCHEDULE = np.resize([int(digit, 16) for digit in _ORDERS.replace(" ", "")], (12, 16)).astype(np.uint8)


@inline
def _mix(a: int, b: int, c: int, d: int, x: int, y: int) -> tuple[int, int, int, int]:
    a += b + x
    d = rotated(d ^ a, 32)
    c += d
    b = rotated(b ^ c, 24)
    a += b + y
    d = rotated(d ^ a, 16)
    c += d
    return a, rotated(b ^ c, 63), c, d


@inline
def _compress(h: Any, m: Any, counted: int, is_last: bool) -> Any:
    a0, a1, a2, a3, b0, b1, b2, b3 = h
    c0, c1, c2, c3, d0, d1, d2, d3 = _IV
    d0, d2 = d0 ^ counted, ~d2 if is_last else d2
    for turn in range(12):
        s = _SCHEDULE[turn]
        a0, b0, c0, d0 = _mix(a0, b0, c0, d0, m[s[0]], m[s[1]])
        a1, b1, c1, d1 = _mix(a1, b1, c1, d1, m[s[2]], m[s[3]])
        a2, b2, c2, d2 = _mix(a2, b2, c2, d2, m[s[4]], m[s[5]])
        a3, b3, c3, d3 = _mix(a3, b3, c3, d3, m[s[6]], m[s[7]])
        a0, b1, c2, d3 = _mix(a0, b1, c2, d3, m[s[8]], m[s[9]])
        a1, b2, c3, d0 = _mix(a1, b2, c3, d0, m[s[10]], m[s[11]])
        a2, b3, c0, d1 = _mix(a2, b3, c0, d1, m[s[12]], m[s[13]])
        a3, b0, c1, d2 = _mix(a3, b0, c1, d2, m[s[14]], m[s[15]])
    low = h[0] ^ a0 ^ c0, h[1] ^ a1 ^ c1, h[2] ^ a2 ^ c2, h[3] ^ a3 ^ c3
    return (*low, h[4] ^ b0 ^ d0, h[5] ^ b1 ^ d1, h[6] ^ b2 ^ d2, h[7] ^ b3 ^ d3)


@inline
def digest(message: Any, size: int) -> int:
    """Of `size` bytes, which zeros pad to whole blocks. Both are read as little-endian 64-bit words."""
    h = _IV[0] ^ _PARAMETERS, _IV[1], _IV[2], _IV[3], _IV[4], _IV[5], _IV[6], _IV[7]
    for start in range(0, max(size, 1), BLOCK):
        h = _compress(h, advance(message, start // 8), min(size, start + BLOCK), start + BLOCK >= size)
    return h[0]
