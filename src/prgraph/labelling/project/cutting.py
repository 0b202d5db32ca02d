"""Cutting a project's running text as its other sentences are cut."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, groupby

from prgraph.formats.choices import Cut
from prgraph.formats.kinds import format_of
from prgraph.formats.running_text import Passage
from prgraph.formats.sentence import RUNNING_TEXT, SPLIT_TEXT, Sentence
from prgraph.splitting.component import Splitting
from prgraph.splitting.variants import Spelling


def read_texts(
    files: Sequence[str],
    read: Callable[[str, Cut], Iterable[Sentence | Passage]],
    held: Sequence[Sentence],
    splitting: Splitting,
) -> list[list[Sentence]]:
    """Running text is cut last, so that it follows the other files and the `held` sentences."""
    texts = {file: list(read(file, splitting.cutter)) for file in files}
    raw = [each for text in texts.values() for each in text if isinstance(each, Passage)]
    others = (text for file, text in texts.items() if format_of(file) not in (None, "text"))
    known = [*held, *(each for each in chain(*others) if isinstance(each, Sentence))]
    if raw:
        splitting = taught_by(known, splitting, raw)
        if any(each.multiwords for each in known if each.from_treebank):
            treebank = [each for each in known if each.from_treebank]
            spelling = Spelling.of(chain(*(each.tokens for each in treebank)), splitting.cutter.language)
            splitting = splitting.with_contractions(treebank, splitting.cut(raw), spelling)
    # A passage that the project has keeps its cuts, whatever has been learnt since.
    passages = (list(each) for _, each in groupby(filter(_is_cut, held), lambda each: (each.file, each.line)))
    earlier = {_letters(" ".join(each.text for each in passage)): passage for passage in passages if raw}

    def cut(each: Sentence | Passage) -> Iterable[Sentence]:
        if isinstance(each, Sentence):
            return [each]
        same = earlier.get(_letters(each.text), ())
        return [replace(old, file=each.file, line=each.line) for old in same] or splitting([each])

    return [list(chain.from_iterable(map(cut, texts[file]))) for file in files]


def taught_by(sentences: Sequence[Sentence], splitting: Splitting, raw: Sequence[Passage] = ()) -> Splitting:
    """Our own cuts teach only where a person's are lacking. They carry on the letters that were named."""
    given, own = [each for each in sentences if not _is_cut(each)], list(filter(_is_cut, sentences))
    return splitting.taught(given or own, [*raw, *(own if given else ())])[0]


def _is_cut(sentence: Sentence) -> bool:
    return sentence.format in (RUNNING_TEXT, SPLIT_TEXT)


def _letters(text: str) -> str:
    return "".join(text.split())
