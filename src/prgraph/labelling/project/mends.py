"""The steps that mend the text. Each names words by their ids, takes the state last, and gives the step."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from prgraph.base.characters import normalise, printable
from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_SENTENCE_TOKENS, MAX_TOKEN_CHARACTERS
from prgraph.formats.messages import count_of
from prgraph.labelling.project.alteration import Alteration, StaleError
from prgraph.labelling.project.edits import quoted
from prgraph.labelling.project.mended_sentences import words_of
from prgraph.labelling.project.state import State
from prgraph.labelling.project.store import Project
from prgraph.labelling.project.words import JOIN, RECUT, REMOVE, SPLIT, Mend, Word, digest, origin_of

Run = Sequence[Word]
"""Words that follow one another, with all of any multiword token among them."""


def run_of(project: Project, first: str, last: str, state: State) -> Run:
    (number, start), (other, end) = state.place(first), state.place(last)
    if other != number or end < start:
        raise InputError("the words must follow one another in one sentence")
    [sentence] = project.sources([number], state)
    for token in sentence.multiwords:
        start, end = (
            (min(start, token.start), max(end, token.stop - 1))
            if token.start <= end and start < token.stop
            else (start, end)
        )
    return words_of(sentence, state.text.lines[number].ids)[start : end + 1]


def same_runs(project: Project, run: Run, state: State) -> Iterator[Run]:
    """Wherever else the text has the same string, cut the same way. No two overlap."""
    forms, taken = [word.form for word in run], {word.id for word in run}
    for number, tokens in enumerate(state.tokens):
        for start in range(len(tokens)) if forms[0] in tokens else ():
            if tokens[start : start + len(run)] == forms:
                ids = state.text.lines[number].ids
                other = run_of(project, ids[start], ids[start + len(run) - 1], state)
                if _shape(other) == _shape(run) and taken.isdisjoint(word.id for word in other):
                    taken.update(word.id for word in other)
                    yield other


def recut(
    project: Project,
    seen: Sequence[tuple[str, str]],
    forms: Sequence[str],
    token: str | None,
    everywhere: bool,
    state: State,
) -> Alteration | None:
    """Put these words in the place of those `seen`, each an id and a form. `token` writes them as one."""
    run = run_of(project, seen[0][0], seen[-1][0], state) if seen else ()
    if not run or [word[:2] for word in run] != list(seen):
        raise StaleError("those words have been mended since")
    forms, token = list(map(_tidied, forms)), None if token is None else _tidied(token)
    if not forms:
        raise InputError("leave at least one word, or remove the whole sentence")
    if token and (len(forms) < 2 or " " in token):
        raise InputError("a multiword token has two words or more, and no space in its spelling")
    if _rewritten(run, forms, token) == tuple(run):
        return None
    runs = [run, *(same_runs(project, run, state) if everywhere else ())]
    if (
        max(len(state.tokens[state.place(each[0].id)[0]]) for each in runs) + len(forms) - len(run)
        > MAX_SENTENCE_TOKENS
    ):
        raise InputError(f"a sentence has at most {MAX_SENTENCE_TOKENS:,} words")
    mends = [
        Mend(
            RECUT,
            ids := tuple(word.id for word in each),
            tuple(map(state.text.made.get, ids)),
            _rewritten(each, forms, token),
        )
        for each in runs
    ]
    old, new = (quoted(" · ".join(each)) for each in ([word.form for word in run], forms))
    summary = f"Mended {old} to {new}" + (f", written {quoted(token)}" if token else "")
    return Alteration(
        kind="mend", summary=summary + f", in {len(runs):,} places" * (len(runs) > 1), mends=mends
    )


def split(project: Project, word: str, state: State) -> Alteration:
    """Start a new sentence at this word."""
    number, token = state.place(word)
    if not token or run_of(project, word, word, state)[0].id != word:
        raise InputError("a new sentence cannot start inside a multiword token, or where one starts already")
    summary = f"Split sentence {number + 1} before {quoted(state.word(number, token))}"
    return Alteration(kind="mend", summary=summary, mends=[Mend(SPLIT, (word,))])


def join(word: str, state: State) -> Alteration:
    """Join the sentence that starts with this word to the one before it."""
    number, token = state.place(word)
    if token or not number:
        raise InputError("there is no sentence that ends just before this word")
    if len(state.tokens[number - 1]) + len(state.tokens[number]) > MAX_SENTENCE_TOKENS:
        raise InputError(f"a sentence has at most {MAX_SENTENCE_TOKENS:,} words")
    return Alteration(
        kind="mend", summary=f"Joined sentences {number} and {number + 1}", mends=[Mend(JOIN, (word,))]
    )


def remove(first: str, last: str, state: State) -> Alteration:
    """Remove the sentence that runs between these two words."""
    number, _ = state.place(first)
    if (mend := _removal(number, state)).ids != (first, last):
        raise StaleError("the sentence has been mended since")
    return Alteration(kind="mend", summary=f"Removed sentence {number + 1}", mends=[mend])


def remove_file(project: Project, name: str, state: State) -> Alteration | None:
    numbers = project.files(state).get(name, ())
    summary = f"Removed {quoted(name)}, with {count_of(len(numbers), 'sentence')}"
    return (
        Alteration(kind="mend", summary=summary, mends=[_removal(n, state) for n in numbers])
        if numbers
        else None
    )


def _removal(number: int, state: State) -> Mend:
    ids = state.text.lines[number].ids
    return Mend(REMOVE, (ids[0], ids[-1]))


def _shape(run: Run) -> list[tuple[object, ...]]:
    return [word[1:] for word in (*run[:-1], run[-1]._replace(space=True))]


def _tidied(typed: str) -> str:
    form = normalise(" ".join(typed.split()))
    if not form or len(form) > MAX_TOKEN_CHARACTERS:
        raise InputError(f"a word has from 1 to {MAX_TOKEN_CHARACTERS:,} characters")
    if printable(form) != form or "\ufffd" in form:
        raise InputError(f"CoNLL-U cannot hold a character of {form!r}")
    return form


def _rewritten(run: Run, forms: Sequence[str], token: str | None) -> tuple[Word, ...]:
    """A word keeps its id, and so its labels, if it is only respelt or is at an end that stays the same."""
    stem = f"{origin_of(run[0].id)}-{digest([word[:2] for word in run], forms)}"
    ids = [f"{stem}{number}" for number in range(1, len(forms) + 1)]
    is_recut = "".join(forms) == "".join(word.form for word in run)
    if len(forms) == len(run) and not is_recut:
        ids = [word.id for word in run]
    else:
        shared = min(len(run), len(forms))
        start = next((at for at in range(shared) if normalise(run[at].form) != forms[at]), shared)
        end = next(
            (at for at in range(shared - start) if normalise(run[~at].form) != forms[~at]), shared - start
        )
        for at in (*range(start), *range(-end, 0)):
            ids[at] = run[at].id
    spaces = [True] * len(forms) if token else _spaces(run, forms)
    words = list(map(Word, ids, forms, [*spaces[:-1], run[-1].space]))
    return (words[0]._replace(token=token, span=len(words)) if token else words[0], *words[1:])


def _spaces(run: Run, forms: Sequence[str]) -> list[bool]:
    """Cutting the same letters another way leaves the text as it was written."""
    written, start = [], 0
    while start < len(run):
        written.append(
            (normalise(run[start].token or run[start].form), run[start + run[start].span - 1].space)
        )
        start += run[start].span
    text = "".join(form + " " * space for form, space in written)
    if "".join(text.split()) != "".join("".join(forms).split()):
        is_same_cut = len(forms) == len(run) == len(written)
        return [word.space for word in run] if is_same_cut else [True] * len(forms)
    gaps = set(accumulate(map(len, text.split())))
    return [end in gaps for end in accumulate(len(form.replace(" ", "")) for form in forms)]
