"""`--related` with its defaults, and the plainer ways to use a relative's treebank."""

from dataclasses import replace
from pathlib import Path

from prgraph.api.trainer import Trainer
from prgraph.base.storage import StrPath
from prgraph.formats.annotations import chosen_columns
from prgraph.formats.sentence import Sentence
from prgraph.related.columns import MOST_TOKENS
from prgraph.related.treebanks import Related, spread
from prgraph.splitting.reading import read_sentences
from prgraph.study.morphology.samples import save_conllu
from prgraph.study.related_plan import AS_IT_IS, NO_GRAPH, POOLED, RELATED


def _with_the_same_trees(relative: list[Sentence]) -> list[Sentence]:
    """Every system gets all the relative's tags, and the same part of its features and trees."""
    kept = set(map(id, spread(relative, MOST_TOKENS)))
    return [each if id(each) in kept else replace(each, columns={}) for each in relative]


def borrow(
    system: str,
    trees: bool,
    threads: int,
    labelled: StrPath,
    raw: StrPath,
    relative: StrPath,
    held_out: StrPath,
    path: StrPath,
) -> None:
    """Write the held-out words with the system's tags and, with `trees`, its features and trees."""
    own = list(read_sentences(labelled)) if Path(labelled).stat().st_size else []
    theirs, text = list(read_sentences(relative)), Path(raw).read_text("utf-8")
    trainer = Trainer(
        parameters={"graph_strength": 0} if system == NO_GRAPH else {},
        threads=threads,
        columns=chosen_columns("feats,head" if trees and system != NO_GRAPH else "upos"),
        related=Related.of(theirs if system in (RELATED, NO_GRAPH) else None),
    )
    splitting, sentences = trainer.split(own, () if system == AS_IT_IS else text)
    pooled = _with_the_same_trees(theirs) if system in (POOLED, AS_IT_IS) else []
    pipeline = trainer.fit(own + pooled, sentences, splitting).pipeline
    save_conllu(pipeline.annotate(list(read_sentences(held_out))), path)
