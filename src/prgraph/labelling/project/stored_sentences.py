"""How a project keeps a sentence as its file had it, without tags."""

import json
from pathlib import Path
from typing import Any

from prgraph.formats.sentence import Sentence, WrittenToken

# Part of the format: the fields of a `Sentence` that are stored beside its tokens.
_SOURCE = (
    *("identifier", "space_after", "multiwords", "line", "format"),
    *("conllu_rows", "conllu_field", "other_cells", "other_names", "other_keys"),
)


def stored_source(sentence: Sentence) -> dict[str, Any]:
    held = {name: value for name in _SOURCE if (value := getattr(sentence, name))}
    # Projects are passed on, and the folders of their maker's machine are no one else's business.
    return held | {"file": Path(sentence.file).name.encode(errors="replace").decode()}


def restored_sentence(tokens: str, source: str) -> Sentence:
    sentence = Sentence(json.loads(tokens), **json.loads(source))
    sentence.tags = [None] * len(sentence.tokens)
    sentence.multiwords = [WrittenToken(*each) for each in sentence.multiwords]
    return sentence
