"""Adding files of text to a project, with their checked tags as answers."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from prgraph.characters import normalise
from prgraph.errors import InputError
from prgraph.formats import Sentence, kept_whole
from prgraph.formats.kinds import format_of
from prgraph.formats.messages import advice, count_of, error_at, warn
from prgraph.labelling.project.edits import new_tags
from prgraph.labelling.project.state import Answer, Rows, State
from prgraph.labelling.project.store import Change


def read_texts(
    files: Sequence[str], read: Callable[..., Iterable[Sentence]], state: State
) -> list[list[Sentence]]:
    """Plain text is read last, so that running text is split as the other sentences are."""
    plain = [file for file in files if format_of(file) in (None, "text")]
    texts = {file: list(read(file)) for file in files if file not in plain}
    known = [*state.tokens, *(sentence.tokens for text in texts.values() for sentence in text)]
    whole = kept_whole(known) if plain else []
    texts |= {file: list(read(file, keep_whole=whole)) for file in plain}
    return [texts[file] for file in files]


def add_texts(texts: Sequence[Sequence[Sentence]], tagset: Mapping[str, str], state: State) -> Change | None:
    """A text that the project has already, as when a command is run twice, only fills gaps in its tags."""
    tags = new_tags({name: about for name, about in tagset.items() if not state.named(name)}, state)
    state = state.after(state.revision, state.tokens, Rows(tags=tags))
    tokens = list(state.tokens)
    added: list[Sentence] = []
    answers = dict(state.answers)
    for text in texts:
        words = [sentence.tokens for sentence in text]
        if (start := _find(words, tokens)) is None:
            start = len(tokens)
            tokens += words
            added += text
        else:
            warn(f"{text[0].file}: the project has this text already; it keeps one copy, and its own answers")
        for number, sentence in enumerate(text, start):
            for token, name in enumerate(sentence.tags):
                if name is not None:
                    answers.setdefault((number, token), Answer(number, token, _number(name, sentence, state)))
    taken = list(answers.values())[len(state.answers) :]
    if not (added or taken or tags):
        return None
    summary = f"Added {count_of(len(added), 'sentence')} and {count_of(len(tags), 'tag')}"
    return Change(kind="text", summary=summary, sentences=added, tags=tags, answers=taken)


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


def _number(name: str, sentence: Sentence, state: State) -> int:
    if tag := state.named(normalise(name)):
        return tag.tag
    remedy = advice("; add it with {}", "tags") + advice(
        ", or take only the words with {}", "ignore_tags", True
    )
    raise error_at(sentence.file, sentence.line, f"the tag {name!r} is not in the tag set{remedy}")
