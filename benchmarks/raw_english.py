"""Over five million tokens of English without tags: Brown, Reuters and Gutenberg, from nltk_data.

Tokens and sentences are cut by a pattern. That is good enough for timing, and for counting neighbours.
"""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from prgraph.base.errors import InputError
from prgraph.study.datasets.obtain import nltk_data_folders

_TOKEN = re.compile(
    r"""(?:[A-Z]\.){2,} | (?:Mrs?|Dr|St|Co|Corp|Inc)\.   # abbreviations
    | \d+(?:[.,:/]\d+)+                                  # numbers
    | \w+(?=n't\b) | n't\b | (?<=\w)'(?:s|d|m|ll|re|ve)\b  # clitics, as the Penn Treebank cuts them
    | \w+(?:-\w+)* | --+ | \.\.\. | \S""",
    re.VERBOSE,
)
_SENTENCE_ENDS = {".", "!", "?"}


def read_raw_english() -> list[list[str]]:
    """Tokenised sentences, in the same order every time."""
    folders = (folder / "corpora" for folder in nltk_data_folders())
    corpora = next((folder for folder in folders if any(folder.glob("brown*"))), None)
    if corpora is None:
        raise InputError("the raw English text is in nltk_data; install it, or set NLTK_DATA to its folder")
    sentences = [
        [token.rpartition("/")[0] for token in line.split()]
        for text in _texts(corpora, "brown", r"c[a-r]\d\d")
        for line in text.splitlines()
        if line.strip()
    ]
    for package, names in (("reuters", r"(training|test)/\d+"), ("gutenberg", r".*\.txt")):
        for text in _texts(corpora, package, names):
            sentences.extend(_sentences(text))
    return sentences


def _texts(corpora: Path, package: str, names: str) -> Iterator[str]:
    """The files of a package, unpacked or zipped, whose paths match `names`."""
    wanted = re.compile(f"{package}/(?:{names})").fullmatch
    if (corpora / package).is_dir():
        paths = (path.relative_to(corpora).as_posix() for path in (corpora / package).rglob("*"))
        yield from ((corpora / name).read_bytes().decode("latin-1") for name in sorted(filter(wanted, paths)))
    elif (corpora / f"{package}.zip").is_file():
        with zipfile.ZipFile(corpora / f"{package}.zip") as archive:
            yield from (archive.read(n).decode("latin-1") for n in sorted(filter(wanted, archive.namelist())))
    else:
        raise InputError(f"{corpora} has no {package} corpus; install nltk_data, or name its folder")


def _sentences(text: str) -> Iterator[list[str]]:
    for paragraph in re.split(r"\n\s*\n", text.replace("&lt;", "<")):
        sentence: list[str] = []
        for token in _TOKEN.findall(paragraph):
            if sentence and sentence[-1] in _SENTENCE_ENDS and token[0].isupper():
                yield sentence
                sentence = []
            sentence.append(token)
        if sentence:
            yield sentence
