"""Each corpus's tags, as the twelve universal tags of Petrov, Das and McDonald (2012)."""

from collections.abc import Mapping

from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath

PUNCTUATION = "."
UNIVERSAL_TAGS = ("NOUN", "VERB", "ADJ", "ADV", "PRON", "DET", "ADP", "NUM", "CONJ", "PRT", "X", PUNCTUATION)


def mapped(tag: str, tag_map: Mapping[str, str] | None, path: StrPath) -> str:
    if tag_map is not None and tag not in tag_map:
        raise InputError(
            f"{path}: the tag {tag!r} has no universal counterpart; correct it, or keep the corpus's own tags"
        )
    return tag if tag_map is None else tag_map[tag]


def _to_universal(punctuation: str = "", **groups: str) -> dict[str, str]:
    groups[PUNCTUATION] = punctuation
    return {tag: universal for universal, tags in groups.items() for tag in tags.split()}


UNCHANGED = {tag: tag for tag in UNIVERSAL_TAGS}

UPOS = UNCHANGED | _to_universal(
    "PUNCT", NOUN="PROPN", VERB="AUX", CONJ="CCONJ SCONJ", PRT="PART", X="SYM INTJ"
)

PENN = _to_universal(
    "# $ '' `` , . : -LRB- -RRB-",
    NOUN="NN NNS NNP NNPS",
    VERB="MD VB VBD VBG VBN VBP VBZ",
    ADJ="JJ JJR JJS",
    ADV="RB RBR RBS WRB",
    PRON="PRP PRP$ WP WP$",
    DET="DT EX PDT WDT",
    ADP="IN",
    NUM="CD",
    CONJ="CC",
    PRT="POS RP TO",
    X="FW LS SYM UH",
)

FLORESTA = _to_universal(
    "punc ?",
    NOUN="n pp prop",
    VERB="v-fin v-ger v-inf v-pcp vp",
    ADJ="adj",
    ADV="adv",
    PRON="pron-det pron-indp pron-pers",
    DET="art",
    ADP="prp prp-",
    NUM="num",
    CONJ="conj-c conj-s",
    X="ec in",
)

ALPINO = _to_universal(
    "punct",
    NOUN="name noun",
    VERB="verb",
    ADJ="adj",
    ADV="adv pp",
    PRON="pron",
    DET="det",
    ADP="prep",
    NUM="num",
    CONJ="comp comparative vg",
    PRT="part",
    X="fixed tag",
)

# By the first letter of the morphosyntactic description.
MULTEXT = _to_universal(
    PUNCTUATION,
    NOUN="N",
    VERB="V",
    ADJ="A",
    ADV="R",
    PRON="P",
    ADP="S",
    NUM="M",
    CONJ="C",
    PRT="Q",
    X="I X Y",
)
