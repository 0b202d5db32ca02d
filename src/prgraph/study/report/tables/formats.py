"""Tables of plain text, written as Markdown, LaTeX or HTML beside their numbers as CSV."""

import html
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from prgraph.base.storage import StrPath, atomic_path

# An underscore inside a word is literal in Markdown, and method names read better without a backslash.
_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>|&$~#]|(?<![^\W_])_|_(?![^\W_])")
_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    # After a row's closing \\, a bare [ or * would be read as its argument.
    | {character: "{" + character + "}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "†": r"$^\dagger$",
        "–": "--",
    }
)
_HTML_HEAD = """<!DOCTYPE html>
<meta charset="utf-8">
<style>
body { font: 15px sans-serif; margin: 2em }
table { border-collapse: collapse }
th, td { padding: 0.3em 0.8em; border-bottom: 1px solid #ccc }
</style>
"""


class Section(NamedTuple):
    """One titled table. The first `text_columns` columns align left, and the numbers after them right."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1


class Document(NamedTuple):
    """Tables, the note that explains them, and the numbers behind them for those with a CSV form."""

    sections: Sequence[Section]
    note: str
    numbers: pd.DataFrame | None = None


def number(value: float, template: str = "{:z.1f}") -> str:
    """Format a number, or give a dash for one that is undefined."""
    return "–" if pd.isna(value) else template.format(_settled(value))


def with_spread(mean: float, spread: float, template: str = "{:z.1f}") -> str:
    return number(mean, template) + ("" if pd.isna(spread) else f" ± {number(spread, template)}")


def _settled(value: float) -> Decimal:
    """Without the last bits, which depend on the order of a sum and would decide how a tie is rounded."""
    return Decimal(f"{value:.11g}")


def with_interval(gain: float, low: float, high: float) -> str:
    return percent(gain) + ("" if pd.isna(low) else f" ({number(low)} to {number(high)})")


def percent(value: float) -> str:
    return number(value, "{:z.1f}%")


def save_document(tabulate: Callable[[], Document], paths: Iterable[StrPath]) -> None:
    """Write the document to each path, in the format that its suffix names."""
    document, renderers = tabulate(), {".csv": _csv, ".md": _markdown, ".tex": _latex, ".html": _html}
    for path in paths:
        with atomic_path(path) as temporary:
            temporary.write_bytes(renderers[Path(path).suffix](document).encode())


def _csv(document: Document) -> str:
    assert document.numbers is not None
    return document.numbers.to_csv(
        index=False, float_format=lambda value: f"{float(_settled(value)):z.6g}", lineterminator="\n"
    )


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _alignments(section: Section, left: str, right: str) -> list[str]:
    return [left if column < section.text_columns else right for column in range(len(section.header))]


def _markdown(document: Document) -> str:
    def escape(text: str) -> str:
        return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", _one_line(text))

    lines = []
    for section in document.sections:
        rows = [section.header, _alignments(section, ":--", "--:"), *section.rows]
        table = ["| " + " | ".join(map(escape, row)) + " |" for row in rows]
        lines += [f"### {escape(section.title)}", "", *table, ""]
    return "\n".join([*lines, escape(document.note), ""])


def _latex(document: Document) -> str:
    def row(cells: Sequence[str]) -> str:
        return " & ".join(_one_line(cell).translate(_LATEX_ESCAPES) for cell in cells) + r" \\"

    lines = [r"% Needs \usepackage{booktabs}.", f"% {_one_line(document.note)}"]
    for section in document.sections:
        lines += [
            "",
            f"% {_one_line(section.title)}",
            r"\begin{tabular}{" + "".join(_alignments(section, "l", "r")) + "}",
            r"\toprule",
            row(section.header),
            r"\midrule",
            *map(row, section.rows),
            r"\bottomrule",
            r"\end{tabular}",
        ]
    return "\n".join([*lines, ""])


def _html(document: Document) -> str:
    return _HTML_HEAD + html_body(document)


def html_body(document: Document) -> str:
    def row(section: Section, tag: str, cells: Sequence[str]) -> str:
        aligned = zip(_alignments(section, "left", "right"), cells, strict=True)
        cells = [f'<{tag} align="{side}">{html.escape(cell)}</{tag}>' for side, cell in aligned]
        return "<tr>" + "".join(cells)

    lines = []
    for section in document.sections:
        lines += [f"<h3>{html.escape(section.title)}</h3>", "<table>", row(section, "th", section.header)]
        lines += [*(row(section, "td", cells) for cells in section.rows), "</table>"]
    return "\n".join([*lines, f"<p>{html.escape(document.note)}</p>", ""])
