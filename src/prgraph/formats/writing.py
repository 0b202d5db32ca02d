"""Writing sentences in a chosen format, and saying what that format cannot hold."""

import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import TextIO

from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.formats.annotations import NAMED, TREEBANK_COLUMNS, UNCHECKED, sorted_features
from prgraph.formats.conllu import ID, with_attribute
from prgraph.formats.conllu_writer import CONFIDENCE, format_conllu
from prgraph.formats.jsonl import format_jsonl
from prgraph.formats.kinds import OUTPUT_FORMATS
from prgraph.formats.messages import advice, error_at, warn, warn_at
from prgraph.formats.sentence import GAP, Sentence, Values
from prgraph.formats.sheets import FORMULA, write_csv, write_xlsx
from prgraph.formats.table_writer import CONFIDENCES, format_columns, table_rows

_BREAKS_A_ROW = re.compile(r"[\t\n\r\0]|^[\s\ufeff]|\s$")
_CHANGED_BY_SPREADSHEETS = {
    "tsv": (re.compile(f'"?(?:{FORMULA.pattern})'), "a formula"),
    "csv": (re.compile(r"([0+]\d+|\d+[/:-]\d+|\d{16,})$"), "a number or a date"),
}
_ID_LETTERS = "bcdfghjklmnpqrst"
_PLAIN_ID = re.compile(f"([{_ID_LETTERS}]{{5}}-)?")  # Before a sentence's number, it says nothing more.
# Few would miss these in a copy, so they count only when the output replaces the input.
_SLIGHT = {"spacing", "title rows", "the names of the columns", "the order of the columns", "cell styles"}
_Pair = tuple[Sentence, Sentence]  # As it was given, and as it is written.
_PROBABILITY = re.compile(r"1|0\.\d+|\d(\.\d+)?e-\d+")


def write_sentences(
    sentences: Iterable[Sentence],
    stream: TextIO,
    format: str | None = None,
    column: str = "upos",
    warn_of_losses: bool = False,
    replaces_input: bool = False,
    predicted: Collection[str] = (),
) -> None:
    """Write sentences as they arrive, by default in the output format nearest to the one they came in.

    XLSX goes to the stream's `buffer`. With `replaces_input`, any loss is an error.
    The `predicted` columns are written even where the format would leave out a treebank's own.
    """
    if format not in (None, *OUTPUT_FORMATS):
        raise InputError(f"the output format is one of {', '.join(OUTPUT_FORMATS)}, not {format!r}")
    sentences = iter(sentences)
    if (first := next(sentences, None)) is None:
        return
    is_treebank = first.from_treebank or (first.columns.keys() - first.headings.keys())
    format = format or ("jsonl" if first.format == "jsonl" else "conllu" if is_treebank else "tsv")
    pairs: Iterable[_Pair] = (
        (each, _carrying(each, format, column, predicted)) for each in chain([first], sentences)
    )
    if warn_of_losses or replaces_input:
        pairs = _watched(pairs, format, column, replaces_input)
    sentences = (carried for _, carried in pairs)
    match format:
        case "jsonl":
            stream.writelines(map(format_jsonl, sentences))
        case "tsv":
            stream.writelines(map(format_columns, _warning_of_changes(sentences, format)))
        case "conllu":
            stream.writelines(_conllu(sentences, column))
        case "csv":
            write_csv(stream, table_rows(_identified(_warning_of_changes(sentences, format))))
        case "xlsx":
            write_xlsx(stream.buffer, table_rows(_identified(sentences)))


def with_tags(sentence: Sentence, tags: Sequence[str], keep: bool) -> Sentence:
    """A copy with a tagger's tags or, with `keep`, with those in its gaps."""
    tagged = without_confidences(sentence)
    kept: list[str | None] = sentence.tags if keep else [None] * len(sentence.tags)
    if sentence.machine_tags:  # The file tells the two kinds apart, so its copy does too.
        tagged.tags, tagged.machine_tags = kept, list(tags)
    else:
        tagged.tags = [old or new for old, new in zip(kept, tags, strict=True)]
    return tagged


def without_confidences(sentence: Sentence) -> Sentence:
    """A copy without the confidences that its file held, which belong to the tags that it came with."""
    record, columns = dict(sentence.record), dict(sentence.columns)
    if record.pop("confidences", None):
        record.pop("confidence", None)
    if "misc" in columns:
        columns["misc"] = [
            with_attribute(misc, "Confidence", None) if misc and "Confidence" in misc else misc
            for misc in columns["misc"]
        ]
    stale = CONFIDENCES if CONFIDENCES[1] in columns else ()
    # In `tsv` they have no headings. The second is the sentence's, and so the same in every row.
    last = [key for key, heading in sentence.headings.items() if not heading and key in columns][-2:]
    figures = all(_PROBABILITY.fullmatch(cell or "") for key in last for cell in columns[key])
    for key in last if len(last) == 2 and figures and len(set(columns[last[1]])) == 1 else stale:
        columns.pop(key, None)
    comments = [line for line in sentence.comments if not line.startswith(CONFIDENCE)]
    return replace(sentence, record=record, columns=columns, comments=comments)


def _carrying(sentence: Sentence, format: str, column: str, predicted: Collection[str]) -> Sentence:
    """With only the columns that the format has a place for."""
    cells = (
        []
        if format == "conllu" and sentence.from_treebank
        else [*sentence.tokens, *set(sentence.tags + sentence.machine_tags)]
    )
    if format != "jsonl" and (text := next(filter(_BREAKS_A_ROW.search, filter(None, cells)), None)):
        cause = f"{format} cannot hold the white space in {text[:40]!r}"
        raise error_at(sentence.file, sentence.line, cause + advice("; use {}", "to", "jsonl"))
    if not sentence.columns:
        return sentence
    # Programs that read `tsv` expect a treebank's token and tag, and nothing between them.
    is_bare = (
        format == "tsv"
        and sentence.format in ("conllu", "conllx", "jsonl")
        and UNCHECKED not in sentence.columns
    )
    named = TREEBANK_COLUMNS if format == "conllu" else {*predicted, *(() if is_bare else NAMED)}
    own = [
        key for key in sentence.columns if key not in TREEBANK_COLUMNS and format not in ("conllu", "jsonl")
    ]
    tag_field = (sentence.conllu_field or column).lower()
    columns = {
        key: cells
        for key, cells in sentence.columns.items()
        if key in own or (key in named and key != tag_field)
    }
    if format == "conllu" and "feats" in columns and not sentence.from_treebank:
        features = columns.pop("feats")
        with suppress(InputError):  # Then it only shares a name with ours.
            columns["feats"] = [cell and sorted_features(cell) for cell in features]
    is_alike = (format == "jsonl") == (sentence.format == "jsonl")
    return replace(sentence, columns=columns, headings=sentence.headings if is_alike else {})


def _identified(sentences: Iterable[Sentence], joiner: str = " ") -> Iterator[tuple[str, Sentence]]:
    """Give each sentence an id that no other has. New ones get a prefix, so that files can be joined."""
    prefix, given = "", set[str]()
    for number, sentence in enumerate(sentences, 1):
        if not prefix:
            checksum = zlib.crc32(normalise(" ".join(sentence.tokens)).encode(errors="replace"))
            prefix = "".join(_ID_LETTERS[checksum >> 4 * place & 15] for place in range(5))
        identifier = normalise(joiner.join((sentence.identifier or "").split()))
        while identifier in given:
            identifier += f"-{number}"
        if identifier:
            given.add(identifier)
        yield identifier or f"{prefix}-{number}", sentence


def _conllu(sentences: Iterable[Sentence], column: str) -> Iterator[str]:
    warned = False
    for identifier, sentence in _identified(sentences, GAP):
        text, was_tidied = format_conllu(sentence, identifier, column)
        if was_tidied and not warned:
            warned = True
            cause = "CoNLL-U forbids some of this sentence's white space, so it is trimmed or written as _"
            warn_at(sentence.file, sentence.line, cause)
        yield text


def _warning_of_changes(sentences: Iterable[Sentence], format: str) -> Iterator[Sentence]:
    """Escaping would change the word for every other reader of the file, so the user is told instead."""
    pattern, change = _CHANGED_BY_SPREADSHEETS[format]
    found = None
    for sentence in sentences:
        cells = chain(sentence.tokens, sentence.tags, *sentence.columns.values())
        if not found and (found := next(filter(pattern.match, filter(None, cells)), None)):
            remedy = "import the output's columns as text" + advice(", or use {}", "to", "xlsx")
            cause = f"a spreadsheet would take {found[:40]!r} as {change}; {remedy}"
            warn_at(sentence.file, sentence.line, cause)
        yield sentence


def _watched(pairs: Iterable[_Pair], format: str, column: str, replaces_input: bool) -> Iterator[_Pair]:
    by_file: dict[str, dict[str, None]] = {}
    for number, (sentence, carried) in enumerate(pairs, 1):
        lost = by_file.setdefault(sentence.file, {})
        lost.update(dict.fromkeys(_losses(sentence, number, format)))
        tag_field = sentence.conllu_field or column
        for key in (
            key for key in sentence.columns if key not in carried.columns and key != tag_field.lower()
        ):
            name = _column_name(sentence, key)
            if name not in lost and _has_content(sentence.columns[key], key == "misc" and tag_field):
                lost[name] = None
        if lost and replaces_input:
            cause = f"the output would replace this file and lose {', '.join(lost)}; write to another file"
            raise error_at(sentence.file, sentence.line, cause)
        yield sentence, carried
    for file, lost in by_file.items():
        if named := [loss for loss in lost if loss not in _SLIGHT]:
            warn(f"{file}: left out of the {format} output: {', '.join(named)}")


def _column_name(sentence: Sentence, key: str) -> str:
    if (heading := sentence.headings.get(key)) is None:
        return key.upper()
    return f"the column {heading[:40]!r}" if heading else "columns other than the token and the tag"


def _has_content(cells: Values, tag_field: str | bool) -> bool:
    """Some of what MISC holds has its own place in a `Sentence`."""
    carried = rf"(SpaceAfter|MachineTag|UNCHECKED|{re.escape(str(tag_field))})=[^|]*\|?" if tag_field else ""
    return any(re.sub(carried, "", cell) for cell in set(cells) if cell and cell != GAP)


def _losses(sentence: Sentence, number: int, format: str) -> Iterator[str]:
    yield from sorted(sentence.skipped)
    is_line, identifier = format in ("tsv", "jsonl"), sentence.identifier
    notes = [line for line in sentence.comments if not line.startswith(("# sent_id =", "# text ="))]
    losses = {
        "cell styles": sentence.format == "xlsx",
        "comments": format != "conllu" and notes,
        "empty nodes": format != "conllu" and any("." in row[ID] for _, row in sentence.other_rows),
        "multiword ranges": format != "conllu" and sentence.multiwords,
        "sentence ids": is_line
        and identifier
        and not _PLAIN_ID.fullmatch(identifier.removesuffix(str(number))),
        "spacing": is_line and not all(sentence.space_after) and "text" not in sentence.record,
        "the names of the columns": format == "tsv" and any(map(sentence.headings.get, sentence.columns)),
        'keys other than "tokens" and "tags"': format != "jsonl" and sentence.record,
    }
    yield from (loss for loss, happens in losses.items() if happens)
