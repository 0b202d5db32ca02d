"""Copy a run's tables and figures to the folder that is kept under version control."""

import json
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from prgraph.base.storage import StrPath, atomic_path
from prgraph.study.report.schema import MEASURED

_PARTS = ("tables", "figures")


def publish(files: Iterable[StrPath], provenance: Mapping[str, Any], destination: StrPath) -> None:
    """Make `destination` hold the publishable tables and figures among `files`, and `provenance.json`."""
    record = json.dumps(provenance, indent=2, ensure_ascii=False) + "\n"
    withheld = {f"{name}.csv" for name, table in MEASURED.items() if not table.published}
    sources = [file for file in map(Path, files) if file.parent.name in _PARTS and file.name not in withheld]
    copies = {Path(destination, file.parent.name, file.name): file for file in sources}
    for target, source in copies.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(target) as temporary:
            shutil.copyfile(source, temporary)
    with atomic_path(Path(destination, "provenance.json")) as temporary:
        temporary.write_bytes(record.encode())
    # What an earlier config left behind would pass for a result of this one.
    for part in _PARTS:
        for file in Path(destination, part).glob("*"):
            if file.is_file() and file not in copies:
                file.unlink()
