"""Words and their original tags, from the file formats that only the public treebanks use."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from prgraph.study.datasets.tag_maps import PUNCTUATION

TaggedWords = list[tuple[str, str]]

_TREE_START = re.compile(r"^(?=\()", re.MULTILINE)
_LEAF = re.compile(r"\(([^\s()]+) ([^\s()]+)\)")


def penn(path: Path) -> Iterator[TaggedWords]:
    """Bracketed trees, without the empty elements that mark traces."""
    for tree in _TREE_START.split(path.read_text("ascii"))[1:]:
        yield [(word, tag) for tag, word in _LEAF.findall(tree) if tag != "-NONE-"]


def floresta(path: Path) -> Iterator[TaggedWords]:
    """Bracketed trees with leaves `(function+tag word)`, cut into the same tokens as NLTK's reader."""
    text = re.sub(r"^#.*", "", path.read_text("iso-8859-15"), flags=re.MULTILINE)
    text = re.sub(r"\((.)\)", r"(+punc \1)", text)
    for tree in _TREE_START.split(text)[1:]:
        # A label that lacks its tag is filed with the unclassifiable words.
        leaves = [(word, label if "+" in label else "ec") for label, word in _LEAF.findall(tree)]
        # One-word headlines lack their closing bracket, and so have no leaf.
        if leaves:
            yield [(word, label.rpartition("+")[2]) for word, label in leaves]


def conllx(path: Path) -> Iterator[TaggedWords]:
    """Ten columns, the fourth holding the coarse tag. Ids are ignored: an Italian one is malformed."""
    for block in path.read_text("utf-8").split("\n\n"):
        if rows := [line.split("\t") for line in block.split("\n") if line]:
            yield [(row[1], row[3]) for row in rows]


def alpino(path: Path) -> Iterator[TaggedWords]:
    """XML dependency trees, whose leaves are not in sentence order."""
    for _, element in ElementTree.iterparse(path):
        if element.tag == "alpino_ds":
            leaves = [node.attrib for node in element.iterfind(".//node[@word]")]
            leaves.sort(key=lambda leaf: int(leaf["begin"]))
            yield [(leaf["word"], leaf["pos"]) for leaf in leaves]
            element.clear()


def multext(path: Path) -> Iterator[TaggedWords]:
    """TEI sentences of words, analysed as in `ana="#Ncmsn"`, and of marks, which have no analysis."""
    for sentence in ElementTree.parse(path).iterfind(".//{*}body//{*}s"):
        yield [(token.text or "", token.get("ana", PUNCTUATION).lstrip("#")[0]) for token in sentence]
