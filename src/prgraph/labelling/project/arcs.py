"""Heads and relations, between a file's word numbers and a project's word ids."""

from collections.abc import Sequence

from prgraph.formats import Sentence
from prgraph.formats.annotations import known_values
from prgraph.labelling.project.log import HEAD, RELATION, ROOT

UNIVERSAL_RELATIONS = {
    "acl": "clause that modifies a noun",
    "advcl": "adverbial clause",
    "advmod": "adverb",
    "amod": "adjective that modifies a noun",
    "appos": "apposition",
    "aux": "auxiliary",
    "case": "preposition, postposition",
    "cc": "coordinator: and, or",
    "ccomp": "object clause with its own subject",
    "clf": "classifier",
    "compound": "part of a compound",
    "conj": "later conjunct",
    "cop": "copula",
    "csubj": "subject clause",
    "dep": "no other relation fits",
    "det": "determiner",
    "discourse": "interjection, filler",
    "dislocated": "fronted or postposed phrase",
    "expl": "dummy pronoun",
    "fixed": "part of a fixed expression",
    "flat": "part of a name or date",
    "goeswith": "part of a wrongly split word",
    "iobj": "indirect object",
    "list": "item of a list",
    "mark": "subordinator",
    "nmod": "noun that modifies a noun",
    "nsubj": "subject",
    "nummod": "numeral",
    "obj": "object",
    "obl": "oblique noun phrase",
    "orphan": "dependent of an elided word",
    "parataxis": "loosely joined clause",
    "punct": "punctuation",
    "reparandum": "what a speaker takes back",
    "root": "the sentence's head",
    "vocative": "who is addressed",
    "xcomp": "complement with no subject of its own",
}


def checked_arcs(sentence: Sentence, ids: Sequence[str]) -> list[tuple[int, str, str]]:
    """Each token, field and value that a person gave. `ids` are those of the sentence's words."""
    if sentence.columns.keys().isdisjoint((HEAD, RELATION)):
        return []
    [heads], [relations] = (known_values([sentence], name) for name in (HEAD, RELATION))
    words = (ROOT, *ids)
    arcs = [(token, HEAD, words[int(head)]) for token, head in enumerate(heads) if head]
    return arcs + [(token, RELATION, name) for token, name in enumerate(relations) if name]
