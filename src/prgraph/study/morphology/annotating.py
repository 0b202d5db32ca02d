"""prgraph's side of the comparison, with the defaults that users get."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from prgraph.api.trainer import Trainer
from prgraph.base.storage import StrPath
from prgraph.formats.annotations import chosen_columns
from prgraph.learning.lesson import ParserSettings
from prgraph.splitting.reading import read_sentences
from prgraph.study.morphology.samples import save_conllu


def annotate(
    labelled: StrPath, raw: StrPath, held_out: StrPath, predict: Sequence[str], threads: int, folder: StrPath
) -> None:
    """Write the held-out words with their columns, and their text split with and without the model."""
    sentences, test = list(read_sentences(labelled)), list(read_sentences(held_out))
    trainer = Trainer(threads=threads, columns=chosen_columns(predict))
    pipeline = trainer.fit(sentences, Path(raw).read_text("utf-8")).pipeline
    text = "\n\n".join(sentence.text for sentence in test)
    Path(folder).mkdir(exist_ok=True)
    save_conllu(pipeline.annotate(test), Path(folder, "prgraph.columns.conllu"))
    save_conllu(pipeline.splitting(text), Path(folder, "prgraph.words.conllu"))
    save_conllu(Trainer().split(sentences)[0](text), Path(folder, "tokenizer.words.conllu"))


def parse(
    labelled: StrPath,
    raw: StrPath,
    held_out: StrPath,
    changes: Mapping[str, Any],
    threads: int,
    path: StrPath,
) -> None:
    """Write the held-out words, parsed. `changes` are to the parser, or `raw_text: false`."""
    settings = dict(changes)
    text = Path(raw).read_text("utf-8") if settings.pop("raw_text", True) else ()
    columns = chosen_columns("feats,lemma,head")
    trainer = Trainer(threads=threads, columns=columns, parsing=ParserSettings(**settings))
    pipeline = trainer.fit(list(read_sentences(labelled)), text).pipeline
    save_conllu(pipeline.annotate(list(read_sentences(held_out)), confidence=True), path)
