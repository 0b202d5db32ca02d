"""What the official validator of Universal Dependencies finds in the finished sentences."""

import io
from bisect import bisect
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

from prgraph.base.errors import InputError
from prgraph.formats import write_sentences
from prgraph.labelling.project.export import treebank
from prgraph.labelling.project.state import State
from prgraph.labelling.project.store import Project


class Rejection(NamedTuple):
    level: int
    sentence: int
    token: int
    message: str
    is_of_tree: bool = False


def has_validator() -> bool:
    """It is under the GPL, so it is an extra."""
    return find_spec("udtools") is not None


def rejections(project: Project, state: State) -> list[Rejection]:
    """In the files that `export --split` writes, the gravest first."""
    from udtools.state import State as Findings

    findings, found = Findings(), list[Rejection]()
    for part in treebank(project, state).values():
        lines, starts, numbers = list[str](), list[int](), list[int]()
        for number, sentence in part.items():
            try:
                write_sentences([sentence], stream := io.StringIO(), "conllu", project.column)
            except InputError as error:
                found.append(Rejection(1, number, 0, str(error)))
                continue
            starts.append(len(lines) + 1)
            numbers.append(number)
            lines += stream.getvalue().split("\n")[:-1]
        findings.error_tracker = []
        if lines:
            _validator(project.language).validate_file_handle(io.StringIO("\n".join([*lines, ""])), findings)
        found += _located(findings.error_tracker, lines, starts, numbers)
    return sorted(set(found))


def _located(
    incidents: list[Any], lines: list[str], starts: list[int], numbers: list[int]
) -> Iterator[Rejection]:
    for incident in (each for each in incidents if each.is_error()):
        row = lines[min(incident.lineno, len(lines)) - 1].partition("\t")[0].partition("-")[0]
        number = numbers[max(0, bisect(starts, incident.lineno) - 1)]
        yield Rejection(
            incident.level,
            number,
            int(row) - 1 if row.isdigit() else 0,
            incident.message,
            str(incident.testclass) == "SYNTAX",
        )


@cache
def _validator(language: str | None) -> Any:
    """Levels 4 and 5 need the rules of a language that Universal Dependencies has."""
    from udtools.validator import Validator

    validator = Validator(lang="ud", level=3, output=None)
    code = (language or "").replace("_", "-").partition("-")[0].lower()
    if validator.data.deprel.get(code):
        validator.lang, validator.level = code, 5
    return validator
