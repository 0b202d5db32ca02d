"""Tags that mark spans: BIO, and its relatives BIOES, BILOU and BMES."""

import re
from collections.abc import Collection, Sequence

OUTSIDE = "O"
# What each scheme's letters mean, in the letters of BIOES.
_ROLES = {"B": "B", "I": "I", "M": "I", "E": "E", "L": "E", "S": "S", "U": "S"}
_SPAN_TAG = re.compile(rf"[{''.join(_ROLES)}](-.+)?")


def is_bio(tagset: Collection[str]) -> bool:
    """Whether the decoder enforces the order of these tags. Spans may have types, as in B-LOC, or none."""
    inside = set(tagset) - {OUTSIDE}
    return any(tag[:1] == "B" for tag in inside) and all(tag[:2] in ("B", "I", "B-", "I-") for tag in inside)


def may_follow(before: str, tag: str) -> bool:
    """Whether BIO allows this step: I-X follows only B-X or I-X. A sentence starts as if after O."""
    return tag[0] != "I" or (before != OUTSIDE and before[1:] == tag[1:])


def is_span_tag(tag: str) -> bool:
    return tag == OUTSIDE or bool(_SPAN_TAG.fullmatch(tag))


def marks_spans(tagset: Collection[str]) -> bool:
    """Whether a tag set follows any of the schemes, and so is scored by its spans."""
    # Letters such as M and U alone could stand for anything.
    return all(map(is_span_tag, tagset)) and any("-" in tag or tag in ("B", "I") for tag in tagset)


def spans(tags: Sequence[str]) -> set[tuple[str, int, int]]:
    """(type, start, stop) of each span. As in conlleval, an I tag that continues nothing starts a span.

    >>> sorted(spans(["I-LOC", "B-LOC", "O", "B-PER", "L-PER"]))
    [('LOC', 0, 1), ('LOC', 1, 2), ('PER', 3, 5)]
    """
    found = set()
    start, previous_role, previous_kind = 0, OUTSIDE, ""
    for position, tag in enumerate([*tags, OUTSIDE]):
        letter, _, kind = tag.partition("-")
        role = _ROLES.get(letter, OUTSIDE)
        if not (role in ("I", "E") and previous_role in ("B", "I") and kind == previous_kind):
            if previous_role != OUTSIDE:
                found.add((previous_kind, start, position))
            start = position
        previous_role, previous_kind = role, kind
    return found
