"""prgraph's side of the comparison, with the defaults that users get."""

from collections.abc import Sequence
from pathlib import Path

from prgraph.api.annotator import Annotator
from prgraph.api.tagger import Tagger
from prgraph.base.storage import StrPath
from prgraph.formats import kept_whole, read_sentences
from prgraph.formats.tokenizer import Tokenizer
from prgraph.study.morphology.samples import save_conllu


def annotate(
    labelled: StrPath, raw: StrPath, held_out: StrPath, predict: Sequence[str], threads: int, folder: StrPath
) -> None:
    """Write the held-out words with their columns, and their text split with and without the model."""
    sentences, test = list(read_sentences(labelled)), list(read_sentences(held_out))
    annotator = Annotator(predict, Tagger(threads=threads)).fit(sentences, Path(raw).read_text("utf-8"))
    text = "\n\n".join(sentence.text for sentence in test)
    tokenizer = Tokenizer(keep_whole=kept_whole([sentence.tokens for sentence in sentences]))
    Path(folder).mkdir(exist_ok=True)
    save_conllu(annotator.annotate(test), Path(folder, "prgraph.columns.conllu"))
    save_conllu(annotator.split(text), Path(folder, "prgraph.words.conllu"))
    save_conllu(tokenizer.sentences(text), Path(folder, "tokenizer.words.conllu"))
