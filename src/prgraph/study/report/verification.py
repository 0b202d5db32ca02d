"""Compare a fresh run's errors with the published ones."""

from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

import pandas as pd

from prgraph.base.errors import PrgraphError
from prgraph.base.storage import StrPath
from prgraph.study.report.reading import read_table
from prgraph.study.report.schema import MEASURED


class VerificationError(PrgraphError):
    """A fresh run that the published numbers do not bear out. `rows` lists the runs at fault."""

    def __init__(self, message: str, rows: str) -> None:
        super().__init__(message)
        self.rows = rows


def verify(fresh: Iterable[StrPath], published: StrPath, tolerance: float) -> str:
    """Check each run of the `fresh` tables against its namesake in the folder `published`; sum up."""
    tables = {
        f"{path.name}, {column}": _side_by_side(path, Path(published), column)
        for path in map(Path, fresh)
        for column in MEASURED[path.stem].verified
    }
    differences = pd.concat([table["difference"] for table in tables.values()]).abs()
    # The slack keeps a difference of exactly the tolerance inside it, despite binary fractions.
    limit = tolerance + 1e-9
    if (differences <= limit).all():
        return (
            f"All {len(differences)} runs agree with {published} within {tolerance:g} points; "
            f"the largest difference is {differences.max():.3f}."
        )
    faulty = {name: table[~(table["difference"].abs() <= limit)] for name, table in tables.items()}
    rows = "\n".join(
        f"{name}\n{table.to_string(index=False, na_rep='none', float_format='{:.3f}'.format)}"
        for name, table in faulty.items()
        if not table.empty
    )
    if differences.isna().all():
        cause = f"none of the {len(differences)} runs is in {published}"
    else:
        cause = (
            f"of {len(differences)} runs, {(differences > limit).sum()} differ from {published} by more than "
            f"{tolerance:g} points and {differences.isna().sum()} are not in it"
        )
    raise VerificationError(f"{cause}; compare the config and versions with its provenance.json", rows)


def _side_by_side(path: Path, published: Path, column: str) -> pd.DataFrame:
    """Every fresh run with its published value, which is NaN if it has none."""
    fresh, counterpart = read_table(path), published / "tables" / path.name
    declared = MEASURED[path.stem]
    keys = list(takewhile(lambda name: name not in declared.verified, declared.columns))
    reference = read_table(counterpart) if counterpart.exists() else fresh.iloc[:0]
    table = (
        fresh[keys]
        .assign(fresh=fresh[column])
        .merge(reference[keys].assign(published=reference[column]), how="left", on=keys)
    )
    return table.assign(difference=table["fresh"] - table["published"])
