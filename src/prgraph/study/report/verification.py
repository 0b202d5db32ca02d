"""Compare a fresh run's errors with the published ones."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from prgraph.base.errors import PrgraphError
from prgraph.base.storage import StrPath
from prgraph.study.report.rendering import read_table
from prgraph.study.report.schema import MEASURED


def verify(fresh: Iterable[StrPath], published: StrPath, tolerance: float) -> str:
    """Check each run of the `fresh` tables against its namesake in the folder `published`; sum up."""
    tables = {path.name: _side_by_side(path, Path(published)) for path in map(Path, fresh)}
    differences = pd.concat([table["difference"] for table in tables.values()]).abs()
    # The slack keeps a difference of exactly the tolerance inside it, despite binary fractions.
    limit = tolerance + 1e-9
    if (differences <= limit).all():
        return (
            f"All {len(differences)} runs agree with {published} within {tolerance:g} points; "
            f"the largest difference is {differences.max():.3f}."
        )
    rows = "".join(
        f"\n{name}\n{faulty.to_string(index=False, na_rep='none', float_format='{:.3f}'.format)}"
        for name, table in tables.items()
        if not (faulty := table[~(table["difference"].abs() <= limit)]).empty
    )
    raise PrgraphError(
        f"of {len(differences)} runs, {(differences > limit).sum()} differ from {published} by more than "
        f"{tolerance:g} points and {differences.isna().sum()} are not in it; "
        f"compare the config and versions with its provenance.json{rows}"
    )


def _side_by_side(path: Path, published: Path) -> pd.DataFrame:
    """Every fresh run with its published error, which is NaN if it has none."""
    fresh, counterpart = read_table(path), published / "tables" / path.name
    columns = list(MEASURED[path.stem].columns)
    keys = columns[: columns.index("error")]
    reference = read_table(counterpart) if counterpart.exists() else fresh.iloc[:0]
    table = fresh[keys].assign(fresh=fresh["error"])
    table = table.merge(reference[keys].assign(published=reference["error"]), how="left", on=keys)
    return table.assign(difference=table["fresh"] - table["published"])
