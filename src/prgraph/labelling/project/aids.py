"""What a project learns from beside its answers: related treebanks, and an encoder."""

import json
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from prgraph.formats import Sentence
from prgraph.formats.annotations import known_values
from prgraph.labelling.project.store import Project

if TYPE_CHECKING:
    from prgraph.features.kept_states import Keeping

RELATED, ENCODER = "related", "encoder"


def packed(related: Sequence[Sentence]) -> bytes:
    """Only what training reads, once it is sure that training can use it."""
    from prgraph.related.treebanks import Related

    found = Related.of(related)
    columns = {name: known_values(related, name, teaching=True) for name in (found.columns if found else ())}
    rows = [
        [Path(each.file).name, each.tokens, each.tags, {name: columns[name][number] for name in columns}]
        for number, each in enumerate(related)
    ]
    return zlib.compress(json.dumps(rows).encode())


@lru_cache(1)
def _unpacked(content: bytes) -> list[Sentence]:
    rows = json.loads(zlib.decompress(content))
    return [Sentence(words, tags, columns=columns, file=file) for file, words, tags, columns in rows]


def relatives(project: Project) -> list[Sentence] | None:
    return _unpacked(content) if (content := project.aid(RELATED)) else None


def lent_columns(project: Project) -> list[str]:
    """Those that it can learn before any value is checked."""
    return list(related[0].columns) if (related := relatives(project)) else []


def encoder_of(project: Project) -> "Keeping | None":
    """Its states are kept beside the project, since they are large and can be made again."""
    if not (name := project.aid(ENCODER)):
        return None
    from prgraph.features.kept_states import Keeping

    return Keeping.at(name.decode(errors="surrogateescape"), f"{project.path.resolve()}-states")
