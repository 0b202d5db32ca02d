"""From measured tables to one report's files, for the workflow's rules and for `figures` alike."""

from collections.abc import Iterable
from pkgutil import resolve_name

from prgraph.base.storage import StrPath
from prgraph.study.report.reading import read_table


def render(
    function: str, save: str, tables: Iterable[StrPath], arguments: Iterable[str], files: Iterable[StrPath]
) -> None:
    """The two functions come as dotted paths, so that a rule depends on no other report's code."""
    resolve_name(save)(resolve_name(function)(*map(read_table, tables), *arguments), files)
