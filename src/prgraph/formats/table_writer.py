"""Sentences into rows: those of a sheet, or the lines of a `tsv` file."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence

from prgraph.formats.cells import join_tabs
from prgraph.formats.sentence import GAP, MACHINE_TAG, Sentence

CONFIDENCES = ("confidence", "sentence_confidence")
_TAKEN = ("sentence", "token", "tag", "word", "form")


def table_rows(sentences: Iterable[tuple[str, Sentence]]) -> Iterator[Sequence[str]]:
    """A header, then a row for each token of the sentences, which come with their ids."""
    names, count = dict.fromkeys(["sentence", "token", "tag"]), 0
    # The header has only the columns that some sentence needs, so the rows wait on disk.
    with tempfile.TemporaryFile() as waiting:
        for identifier, sentence in sentences:
            columns = {"sentence": [identifier] * len(sentence.tokens)} | _columns(sentence)
            names.update(dict.fromkeys(columns))
            pickle.dump(columns, waiting)
            count += 1
        yield list(names)
        waiting.seek(0)
        for columns in (pickle.load(waiting) for _ in range(count)):
            blank = [""] * len(columns["token"])
            yield from zip(*(columns.get(name, blank) for name in names), strict=True)


def _columns(sentence: Sentence) -> dict[str, list[str]]:
    tags, marks = sentence.tag_cells()
    columns = {"token": sentence.tokens, "tag": [tag or "" for tag in tags]}
    if sentence.machine_tags:
        columns["machine_tag"] = [mark or "" for mark in marks]
    columns.update(zip(CONFIDENCES, _confidences(sentence), strict=False))
    if not all(sentence.space_after):
        columns["space_after"] = ["" if space else "no" for space in sentence.space_after]
    for key, cells in sentence.columns.items():
        name = sentence.headings.get(key) or key
        while name in columns or name.casefold() in _TAKEN:
            name = f"other {name}"
        columns[name] = [cell or "" for cell in cells]
    return columns


def _confidences(sentence: Sentence) -> list[list[str]]:
    if (values := sentence.confidences) is None:
        return []
    return [[f"{value:.4g}" for value in values], [f"{sentence.confidence:.4g}"] * len(values)]


def format_columns(sentence: Sentence) -> str:
    tags, marks = sentence.tag_cells()
    middle = [
        [" ".join((cell or "").split()) or GAP for cell in cells] for cells in sentence.columns.values()
    ]
    if sentence.machine_tags:
        middle.append([f"{MACHINE_TAG}={mark or GAP}" for mark in marks])
    rows = zip(sentence.tokens, *middle, *_confidences(sentence), [tag or GAP for tag in tags], strict=True)
    return "\n".join(map(join_tabs, rows)) + "\n\n"
