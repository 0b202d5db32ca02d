"""Adding files of text to a project, with their checked tags as answers."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, chain

from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.formats import Sentence
from prgraph.formats.messages import advice, count_of, error_at, warn
from prgraph.labelling.project.columns import cells_of
from prgraph.labelling.project.edits import new_tags
from prgraph.labelling.project.state import Answer, Cell, Rows, State
from prgraph.labelling.project.store import Alteration


def add_texts(
    texts: Sequence[Sequence[Sentence]],
    tagset: Mapping[str, str],
    state: State,
    column: str = "upos",
    ignore_tags: bool = False,
) -> Alteration | None:
    """A text that the project has already, as when a command is run twice, only fills gaps."""
    tags = new_tags({name: about for name, about in tagset.items() if not state.named(name)}, state)
    state = state.after(state.revision, state.tokens, Rows(tags=tags))
    tokens = list(state.tokens)
    added: list[Sentence] = []
    answers = dict(state.answers)
    cells: list[Cell] = []
    for text in texts:
        words = [sentence.tokens for sentence in text]
        if (start := _find(words, tokens)) is None:
            if _is_split_otherwise(words, tokens):
                cause = "the project has this text already, split into other words or sentences"
                raise InputError(f"{text[0].file}: {cause}; leave it out, or start another project")
            start = len(tokens)
            tokens += words
            added += text
        else:
            warn(f"{text[0].file}: the project has this text already; it keeps one copy, and its own answers")
        for number, sentence in enumerate(() if ignore_tags else text, start):
            for token, name in enumerate(sentence.tags):
                if name is not None:
                    answers.setdefault((number, token), Answer(number, token, _number(name, sentence, state)))
        cells += (
            cell for cell in cells_of(text, start, column) if cell[:2] not in state.cells.get(cell.field, ())
        )
    taken = list(answers.values())[len(state.answers) :]
    if not (added or taken or cells or tags):
        return None
    summary = f"Added {count_of(len(added), 'sentence')} and {count_of(len(tags), 'tag')}"
    return Alteration(kind="text", summary=summary, sentences=added, tags=tags, answers=taken, cells=cells)


def tags_used(texts: Sequence[Sequence[Sentence]]) -> dict[str, str]:
    """The tag set of a project that is given none."""
    names = {normalise(tag) for text in texts for sentence in text for tag in sentence.tags if tag}
    if len(names) < 2:
        remedy = advice("; give {} upos, a list such as N,V,X, or a file", "tags")
        raise InputError(f"a new project needs a tag set{remedy}")
    return dict.fromkeys(sorted(names), "")


def _find(text: list[list[str]], sentences: list[list[str]]) -> int | None:
    starts = (start for start, sentence in enumerate(sentences) if sentence == text[0])
    return next((start for start in starts if sentences[start : start + len(text)] == text), None)


def _is_split_otherwise(text: list[list[str]], sentences: list[list[str]]) -> bool:
    letters, held = "".join(chain(*text)), ["".join(sentence) for sentence in sentences]
    whole, edges = "".join(held), set(accumulate(map(len, held), initial=0))
    return any(start + len(letters) in edges and whole.startswith(letters, start) for start in edges)


def _number(name: str, sentence: Sentence, state: State) -> int:
    if tag := state.named(normalise(name)):
        return tag.tag
    remedy = advice("; add it with {}", "tags") + advice(
        ", or leave the tags out with {}", "ignore_tags", True
    )
    raise error_at(sentence.file, sentence.line, f"the tag {name!r} is not in the tag set{remedy}")
