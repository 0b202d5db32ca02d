"""The parser's features. Each joins attributes of the head (h.), of the dependent (d.) and of the arc."""

from prgraph.parsing.context import BETWEEN_KINDS
from prgraph.parsing.words import AGREEING


def _listed(text: str, *suffixes: str) -> list[str]:
    return [" ".join([*each.split(), suffix]).strip() for each in text.split(",") for suffix in suffixes]


_PAIRS = (
    """h.tag, d.tag, h.tag d.tag, h.like d.tag, h.tag d.like, h.fine d.tag, h.tag d.fine, h.like, d.like"""
)
_LEXICAL = """h.word d.tag, h.tag d.word, h.like d.like, h.word d.word, h.end h.tag d.tag, h.tag d.end d.tag,
    h.fine d.fine, h.feats h.tag d.tag, h.tag d.feats d.tag"""
_AROUND = """h.tag h.tag+1 d.tag-1 d.tag, h.tag-1 h.tag d.tag-1 d.tag, h.tag h.tag+1 d.tag d.tag+1,
    h.tag-1 h.tag d.tag d.tag+1, h.tag h.tag+1 d.tag, h.tag-1 h.tag d.tag, h.tag d.tag-1 d.tag,
    h.tag d.tag d.tag+1, h.tag d.like-1 d.tag, h.tag d.tag d.like+1, h.like-1 h.tag d.tag,
    h.tag h.like+1 d.tag, h.tag d.tag-2 d.tag-1 d.tag, h.tag d.tag d.tag+1 d.tag+2,
    h.tag-2 h.tag-1 h.tag d.tag, h.tag h.tag+1 h.tag+2 d.tag,
    d.tag d.tag+1, d.tag-1 d.tag, h.tag h.tag+1, h.tag-1 h.tag"""
_BETWEEN = ", ".join(f"between_{kind}" for kind in ("heads", "dependents", *range(BETWEEN_KINDS)))
_AGREEMENT = ", ".join([*AGREEING, "same"])

FIRST = [
    *_listed(_PAIRS, "side", "distance"),
    *_listed(f"{_LEXICAL}, {_AROUND}", "side"),
    *_listed(_BETWEEN, "h.tag d.tag side", "d.tag side"),
    *_listed(_AGREEMENT, "h.tag d.tag", ""),
]
"""Whether an arc is in the tree."""

_FAMILY = """d.opener, d.opener_tag, d.closer, d.first, d.last_tag, d.children, d.before, d.after, d.left,
    h.opener, h.children, h.above, h.first_tag, h.last_tag, inner, outer, twins, mirrored, parallel"""
SECOND = [
    *_listed(_PAIRS, "side"),
    *_listed(_LEXICAL, "side"),
    *_listed(_FAMILY, "h.tag d.tag side"),
    *_listed("tie, crossed, chance", "", "d.tag", "h.tag d.tag side"),
    *_listed("h.word d.opener, h.opener d.opener, h.above d.opener, d.opener distance", "h.tag side"),
    *_listed("between_heads, between_dependents", "h.tag d.tag side"),
    *_listed(_AGREEMENT, "h.tag d.tag"),
]
"""The same, beside a first parse."""

RELATIONS = [
    *_listed("d.tag, d.like, d.word, d.fine, d.end, d.feats, h.tag, h.like, h.fine, h.tag d.tag", "side"),
    *_listed("d.tag, d.like, h.tag, h.tag d.like, h.tag d.fine, d.Case, d.opener_tag, h.word", ""),
    *_listed("d.opener, d.closer, d.first_tag, d.last_tag, d.children, d.like-1, d.like+1, d.before", "side"),
    *_listed("d.tag-1, d.tag+1, d.opener_tag, d.children, h.children, inner, outer", "h.tag d.tag side"),
    *_listed("distance, twins side, mirrored side, Case, Number, same", "h.tag d.tag"),
    *_listed("h.opener, h.above, h.end", "d.tag side"),
]
"""Which relation it has."""
