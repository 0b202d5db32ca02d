"""Write parameters.md from the library's own declarations: python docs/parameters.py"""

from dataclasses import fields
from pathlib import Path

from prgraph.base.settings import Settings
from prgraph.tagging.methods.registry import WORKFLOW_METHODS

OPENING = """# Parameters

<!-- Written by docs/parameters.py. Edit src/prgraph/base/settings.py or methods/registry.py, and run it. -->

Each is a keyword of [`Tagger`](python.md), and a key under [`parameters`](workflow.md#changing-a-method)
in a config. The defaults are the paper's, and each [method](#methods) changes some.
A method reads only those of the steps that it takes.
"""
METHODS = """## Methods

[The method](method.md#the-methods) describes them. Values that are not the paper's were
[tuned](results.md#what-was-tuned-on-what), and are the same for every language.
Only the workflow has `crfsuite`.

| Method | Algorithm | Changes from the defaults |
|---|---|---|"""


def shown(value: object) -> str:
    return "none" if value in (None, ()) else f"`{value}`" if isinstance(value, str) else f"{value:g}"


def page() -> str:
    parts = [OPENING]
    for group in reversed(Settings.__bases__):
        parts.append(f"## {group.__doc__}\n\n| Parameter | Default | Meaning |\n|---|---|---|")
        for each in fields(group):
            choices = ", ".join(map(shown, each.metadata["choices"]))
            meaning = each.metadata["meaning"] + (f" One of {choices}." if choices else "")
            parts.append(f"| `{each.name}` | {shown(each.default)} | {meaning} |")
        parts.append("")
    parts.append(METHODS)
    for name, method in WORKFLOW_METHODS.items():
        changes = ", ".join(f"`{key}` {shown(value)}" for key, value in method.changes.items())
        parts.append(f"| `{name}` | `{method.algorithm}` | {changes or 'none'} |")
    return "\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8")
