"""What of a sentence each output format has a place for, and telling the user of the rest."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain

from prgraph.formats.annotations import HEAD_CONFIDENCE, NAMED, TREEBANK_COLUMNS, UNCHECKED, known_values
from prgraph.formats.conllu import ID
from prgraph.formats.messages import advice, error_at, warn, warn_at
from prgraph.formats.sentence import GAP, Sentence, Values
from prgraph.formats.trees import TREE_COLUMNS, WORD_NUMBER

ID_LETTERS = "bcdfghjklmnpqrst"
_PLAIN_ID = re.compile(f"([{ID_LETTERS}]{{5}}-)?")  # Before a sentence's number, it says nothing more.
_CARRIED_COMMENT = re.compile("# (sent_id =|text =|newpar$)")
_BREAKS_A_ROW = re.compile(r"[\t\n\r\0]|^[\s\ufeff]|\s$")
_CHANGED_BY_SPREADSHEETS = {
    "tsv": (re.compile(r'\n"?(=.|[-+@].*\w[(|!]).*'), "a formula"),
    "csv": (re.compile(r"\n([0+]\d+|\d+[/:-]\d+|\d{16,})\n"), "a number or a date"),
}
# Few would miss these in a copy, so they count only when the output replaces the input.
_SLIGHT = {"spacing", "title rows", "the order of the columns", "cell styles"}


class Fitter:
    """Fits sentences to a format, one after another. If it `is_strict`, any loss is an error."""

    def __init__(self, format: str, column: str, predicted: Collection[str], is_strict: bool) -> None:
        self.format, self.column, self.predicted, self.is_strict = format, column, predicted, is_strict
        self.lost: dict[str, dict[str, None]] = {}
        self._count, self._risk = 0, _CHANGED_BY_SPREADSHEETS.get(format)
        self._tsv_columns: list[str] | None = None

    def __call__(self, sentence: Sentence) -> Sentence:
        """With only the columns that can be written."""
        self._count += 1
        if sentence.head_confidences is not None:
            figures: Values = [f"{value:.4g}" for value in sentence.head_confidences]
            sentence = replace(sentence, columns=sentence.columns | {HEAD_CONFIDENCE: figures})
        tag_field = sentence.conllu_field or self.column
        keys = [key for key in sentence.columns if key != tag_field.lower()]
        kept = self._kept(sentence, keys)
        fitted, is_alike = sentence, (self.format == "jsonl") == (sentence.format == "jsonl")
        if kept != list(sentence.columns) or (kept and not is_alike):
            columns = {key: sentence.columns.get(key) or [None] * len(sentence.tokens) for key in kept}
            fitted = replace(sentence, columns=columns, headings=sentence.headings if is_alike else {})
        lost = self.lost.setdefault(sentence.file, {})
        lost.update(dict.fromkeys(self._losses(sentence)))
        for key in keys:
            name = _name(sentence, key)
            if key not in (*kept, WORD_NUMBER) and name not in lost and _holds_more(sentence, key, tag_field):
                lost[name] = None
        if self.is_strict and lost:
            cause = f"the output would replace this file and lose {', '.join(lost)}; write to another file"
            raise error_at(sentence.file, sentence.line, cause)
        if self.format == "conllu" and "head" in sentence.headings:
            fitted = replace(fitted, columns=fitted.columns | {"head": known_values([sentence], "head")[0]})
        if self.format != "jsonl" and not (self.format == "conllu" and sentence.from_treebank):
            self._check_cells(fitted)
        return fitted

    def report(self) -> None:
        for file, lost in self.lost.items():
            if named := [loss for loss in lost if loss not in _SLIGHT]:
                warn(f"{file}: left out of the {self.format} output: {', '.join(named)}")

    def _kept(self, sentence: Sentence, keys: list[str]) -> list[str]:
        fresh = [HEAD_CONFIDENCE] * (sentence.head_confidences is not None)
        if self.format == "conllu":
            return [key for key in keys if key in TREEBANK_COLUMNS] + fresh
        if self._tsv_columns is not None:
            return self._tsv_columns
        # Programs that read `tsv` expect a treebank's token and tag, and nothing between them.
        is_bare = self.format == "tsv" and (sentence.from_treebank or sentence.format == "jsonl")
        to_jsonl, tree = self.format == "jsonl", TREE_COLUMNS if set(TREE_COLUMNS) <= set(keys) else ()
        named = {*self.predicted, *fresh, *(() if is_bare and UNCHECKED not in keys else (*NAMED, *tree))}
        kept = [key for key in keys if key in named or not (key in TREEBANK_COLUMNS or to_jsonl)]
        self._tsv_columns = kept if self.format == "tsv" else None
        return kept

    def _losses(self, sentence: Sentence) -> Iterator[str]:
        yield from sorted(sentence.skipped)
        if sentence.format == "xlsx":
            yield "cell styles"
        if self.format != "conllu":
            if not all(map(_CARRIED_COMMENT.match, sentence.comments)):
                yield "comments"
            yield from ("empty nodes" for _, row in sentence.other_rows if "." in row[ID])
            yield from ("multiword ranges" for _ in sentence.multiwords)
        if self.format in ("tsv", "jsonl"):
            if not _PLAIN_ID.fullmatch((sentence.identifier or "").removesuffix(str(self._count))):
                yield "sentence ids"
            if self.format == "tsv" or sentence.format != "jsonl":  # A document's text holds its spacing.
                yield from ["spacing"] if sentence.opens_paragraph or not all(sentence.space_after) else ()
        if self.format != "jsonl" and sentence.record:
            yield 'keys other than "tokens" and "tags"'

    def _check_cells(self, sentence: Sentence) -> None:
        words = [*sentence.tokens, *filter(None, {*sentence.tags, *sentence.machine_tags})]
        if " " in (letters := "".join(words)) or not letters.isprintable():
            for cell in filter(_BREAKS_A_ROW.search, words):
                cause = f"{self.format} cannot hold the white space in {cell[:40]!r}"
                raise error_at(sentence.file, sentence.line, cause + advice("; use {}", "to", "jsonl"))
        # Escaping would change the word for every other reader of the file, so the user is told instead.
        cells = filter(None, chain(words, *sentence.columns.values()))
        if self._risk and (found := self._risk[0].search("\n".join(["", *cells, ""]))):
            remedy = "import the output's columns as text" + advice(", or use {}", "to", "xlsx")
            cause = f"a spreadsheet would take {found[0].strip()[:40]!r} as {self._risk[1]}; {remedy}"
            warn_at(sentence.file, sentence.line, cause)
            self._risk = None


def _name(sentence: Sentence, key: str) -> str:
    if (heading := sentence.headings.get(key)) is None:
        return key.upper()
    return f"the column {heading[:40]!r}" if heading else "columns other than the token and the tag"


def _holds_more(sentence: Sentence, key: str, tag_field: str) -> bool:
    """Some of what MISC holds has its own place in a `Sentence`."""
    carried = rf"(SpaceAfter|MachineTag|UNCHECKED|{re.escape(tag_field)})=[^|]*\|?" if key == "misc" else ""
    return any(re.sub(carried, "", cell) for cell in set(sentence.columns[key]) if cell and cell != GAP)
