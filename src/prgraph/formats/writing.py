"""Writing sentences in a chosen format."""

import re
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain
from typing import TextIO

from prgraph.base.characters import normalise
from prgraph.base.errors import InputError, PrgraphError
from prgraph.formats.annotations import HEAD_CONFIDENCE
from prgraph.formats.conllu import with_attribute
from prgraph.formats.conllu_writer import CONFIDENCE, IN_MISC, format_conllu
from prgraph.formats.jsonl import format_jsonl
from prgraph.formats.kinds import OUTPUT_FORMATS
from prgraph.formats.losses import ID_LETTERS, Fitter
from prgraph.formats.sentence import GAP, Sentence, Values
from prgraph.formats.sheets import write_csv, write_xlsx
from prgraph.formats.table_writer import CONFIDENCES, format_tsv, table_rows, within_a_sheet

_PROBABILITY = re.compile(r"1|0\.\d+|\d(\.\d+)?e-\d+")


def write_sentences(
    sentences: Iterable[Sentence],
    stream: TextIO,
    format: str | None = None,
    column: str = "upos",
    warn_of_losses: bool = False,
    replaces_input: bool = False,
    predicted: Collection[str] = (),
    is_piped: bool = False,
) -> None:
    """Write sentences as they arrive, by default in the output format nearest to the one they came in.

    XLSX goes to the stream's `buffer`. With `replaces_input`, any loss is an error.
    The `predicted` columns, "tag" among them, are written even where a treebank's own would be left out.
    If the stream `is_piped` to a program or a terminal, `tsv` has no comments, which those would not expect.
    """
    if format not in (None, *OUTPUT_FORMATS):
        raise InputError(f"the output format is one of {', '.join(OUTPUT_FORMATS)}, not {format!r}")
    sentences = iter(sentences)
    if (first := next(sentences, None)) is None:
        return
    is_treebank = first.from_treebank or (first.columns.keys() - first.headings.keys())
    format = format or ("jsonl" if first.format == "jsonl" else "conllu" if is_treebank else "tsv")
    fitter = Fitter(format, column, predicted, replaces_input)
    fitted = map(fitter, chain([first], sentences))
    match format:
        case "jsonl":
            stream.writelines(format_jsonl(fitted))
        case "tsv":
            stream.writelines(format_tsv(fitted, with_comments=not is_piped))
        case "conllu":
            stream.writelines(format_conllu(identified(fitted, format), column))
        case "csv":
            write_csv(stream, table_rows(identified(fitted, format)))
        case "xlsx":
            write_xlsx(stream.buffer, table_rows(identified(within_a_sheet(fitted), format)))
    if warn_of_losses:
        fitter.report()


def with_tags(sentence: Sentence, tags: Sequence[str], keep: bool) -> Sentence:
    """A copy with a tagger's tags or, with `keep`, with those in its gaps."""
    tagged = without_confidences(sentence)
    kept: list[str | None] = sentence.tags if keep else [None] * len(sentence.tags)
    if sentence.machine_tags:  # The file tells the two kinds apart, so its copy does too.
        tagged.tags, tagged.machine_tags = kept, list(tags)
    else:
        tagged.tags = [old or new for old, new in zip(kept, tags, strict=True)]
        tagged.by_machine |= not all(kept)
    return tagged


def with_filled(
    sentences: Sequence[Sentence],
    filled: Mapping[str, Sequence[Values]],
    kept: Mapping[str, Sequence[Sequence[str | None] | None]],
) -> list[Sentence]:
    """Copies with a model's columns, of which a person gave the values in `kept`. Both go by sentence."""
    copies = []
    for number, sentence in enumerate(sentences):
        is_kept = all(name in kept and all(kept[name][number] or [None]) for name in filled)
        columns = sentence.columns | {name: rows[number] for name, rows in filled.items()}
        copies.append(replace(sentence, columns=columns, by_machine=sentence.by_machine or not is_kept))
    return copies


def without_confidences(sentence: Sentence) -> Sentence:
    """A copy without the confidences that its file held, which belong to the tags that it came with."""
    record, columns = dict(sentence.record), dict(sentence.columns)
    if record.pop("confidences", None):
        record.pop("confidence", None)
    record.pop(HEAD_CONFIDENCE, None)
    columns.pop(HEAD_CONFIDENCE, None)
    for name in IN_MISC if "misc" in columns else ():
        columns["misc"] = [
            with_attribute(misc, name, None) if misc and name in misc else misc for misc in columns["misc"]
        ]
    stale = CONFIDENCES if CONFIDENCES[1] in columns else ()
    # In `tsv` they have no headings. The second is the sentence's, and so the same in every row.
    last = [key for key, heading in sentence.headings.items() if not heading and key in columns][-2:]
    figures = all(_PROBABILITY.fullmatch(cell or "") for key in last for cell in columns[key])
    for key in last if len(last) == 2 and figures and len(set(columns[last[1]])) == 1 else stale:
        columns.pop(key, None)
    comments = [line for line in sentence.comments if not line.startswith(CONFIDENCE)]
    return replace(sentence, record=record, columns=columns, comments=comments, head_confidences=None)


def identified(sentences: Iterable[Sentence], format: str) -> Iterator[Sentence]:
    """Give each sentence an id that no other has. New ones get a prefix, so that files can be joined.

    Call it before leaving sentences out, and each has the same id in every selection.
    """
    # A database without a name moves to disk as it grows, so a text of any length takes the same memory.
    with closing(sqlite3.connect("", check_same_thread=False)) as given:
        given.execute("CREATE TABLE ids (id BLOB PRIMARY KEY) WITHOUT ROWID")
        prefix = ""
        for number, sentence in enumerate(sentences, 1):
            if not prefix:
                checksum = zlib.crc32(normalise(" ".join(sentence.tokens)).encode(errors="replace"))
                prefix = "".join(ID_LETTERS[checksum >> 4 * place & 15] for place in range(5))
            pieces = (sentence.identifier or "").split()
            identifier = normalise((GAP if format == "conllu" else " ").join(pieces))
            if format == "conllu" and not sentence.from_treebank:
                identifier = identifier.replace("/", GAP)  # It is reserved for parallel treebanks.
            identifier = identifier or f"{prefix}-{number}"
            while _is_taken(given, identifier, claims=bool(sentence.identifier)):
                identifier += f"-{number}"
            yield sentence if identifier == sentence.identifier else replace(sentence, identifier=identifier)


def _is_taken(given: sqlite3.Connection, identifier: str, claims: bool) -> bool:
    key = [identifier.encode(errors="surrogatepass")]
    try:
        if claims:
            return not given.execute("INSERT OR IGNORE INTO ids VALUES (?)", key).rowcount
        return bool(given.execute("SELECT 1 FROM ids WHERE id = ?", key).fetchone())
    except sqlite3.OperationalError as error:
        raise PrgraphError(f"the sentences' ids cannot be kept in the temporary folder: {error}") from error
