"""Cutting a project's running text as its other sentences are cut."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, groupby

from prgraph.formats.choices import Cut
from prgraph.formats.kinds import format_of
from prgraph.formats.running_text import Passage
from prgraph.formats.sentence import RUNNING_TEXT, SPLIT_TEXT, Sentence
from prgraph.labelling.project.state import State
from prgraph.labelling.project.store import Project
from prgraph.splitting.component import Splitting
from prgraph.splitting.variants import Spelling


def read_texts(
    files: Sequence[str],
    read: Callable[[str, Cut], Iterable[Sentence | Passage]],
    project: Project | None,
    splitting: Splitting,
) -> list[list[Sentence]]:
    """Running text is cut last, so that it follows the other files and the project's sentences."""
    texts = {file: list(read(file, splitting.cutter)) for file in files}
    raw = [each for text in texts.values() for each in text if isinstance(each, Passage)]
    others = (text for file, text in texts.items() if format_of(file) not in (None, "text"))
    known, mended, originals = [each for each in chain(*others) if isinstance(each, Sentence)], [], []
    if project and raw:
        state = project.whole()
        held = project.sources(range(len(state.tokens)), state)
        known, mended, names = held + known, mended_among(held, state), {each.file for each in held}
        originals = [each for each in project.originals(state.text.added.values()) if each.file in names]
    if raw:
        splitting = with_contractions(known, mended, taught_by(known, mended, splitting, raw), raw)
    # A passage that the project has keeps its first cuts, whatever has been learnt or mended since.
    passages = (
        list(each) for _, each in groupby(filter(_is_cut, originals), lambda each: (each.file, each.line))
    )
    earlier = {_letters(" ".join(each.text for each in passage)): passage for passage in passages}

    def cut(each: Sentence | Passage) -> Iterable[Sentence]:
        if isinstance(each, Sentence):
            return [each]
        same = earlier.get(_letters(each.text), ())
        return [replace(old, file=each.file, line=each.line) for old in same] or splitting([each])

    return [list(chain.from_iterable(map(cut, texts[file]))) for file in files]


def mended_among(sentences: Sequence[Sentence], state: State) -> list[Sentence]:
    return [sentence for sentence, line in zip(sentences, state.text.lines, strict=True) if line.words]


def taught_by(
    sentences: Sequence[Sentence],
    mended: Sequence[Sentence],
    splitting: Splitting,
    raw: Sequence[Passage] = (),
) -> Splitting:
    """Our own cuts teach only where a person's are lacking. They carry on the letters that were named."""
    is_mended = set(map(id, mended))
    given = [each for each in sentences if not _is_cut(each) or id(each) in is_mended]
    own = [each for each in sentences if _is_cut(each) and id(each) not in is_mended]
    if given and all(map(_is_cut, given)):  # Mends alone show no letters, so add the words that do.
        given += [
            each for each in own if any(splitting.cutter.words(word)[1:] for word in each.written_forms)
        ]
    return splitting.taught(given or own, [*raw, *(own if given else ())])[0]


def with_contractions(
    sentences: Sequence[Sentence],
    mended: Sequence[Sentence],
    splitting: Splitting,
    raw: Sequence[Passage] = (),
) -> Splitting:
    treebank = [each for each in sentences if each.from_treebank]
    if not (mended or any(each.multiwords for each in treebank)):
        return splitting
    given = [*treebank, *(each for each in mended if not each.from_treebank)]
    spelling = Spelling.of(chain(*(each.tokens for each in given)), splitting.cutter.language)
    return splitting.with_contractions(given, splitting.cut(raw), spelling)


def _is_cut(sentence: Sentence) -> bool:
    return sentence.format in (RUNNING_TEXT, SPLIT_TEXT)


def _letters(text: str) -> str:
    return "".join(text.split())
