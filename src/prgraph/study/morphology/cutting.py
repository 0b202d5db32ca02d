"""prgraph's cuts of held-out running text, and the measured table `cutting`."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from pathlib import Path

import pandas as pd

from prgraph.api.trainer import Trainer
from prgraph.base.storage import StrPath
from prgraph.data.evaluation import Matches
from prgraph.formats import Sentence
from prgraph.splitting.component import Splitting
from prgraph.splitting.reading import read_sentences
from prgraph.study.morphology.samples import one_paragraph, save_conllu
from prgraph.study.report.schema import MEASURED


def cut(labelled: StrPath, raw: StrPath, held_out: StrPath, folder: StrPath) -> None:
    """Write the held-out text as a model cuts it, and as it is cut with nothing learnt."""
    running = " ".join(Path(raw).read_text("utf-8").split())
    # The cuts are the same whatever method gives the tags, so the quickest will do.
    pipeline = Trainer("crf", {"order": 1}).fit(list(read_sentences(labelled)), running).pipeline
    Path(folder).mkdir(exist_ok=True)
    for name, splitting in ("prgraph", pipeline.splitting), ("unlearnt", Splitting()):
        save_conllu(splitting(one_paragraph(held_out)), Path(folder, f"{name}.conllu"))


def cut_errors(gold: Sequence[Sentence], found: Sequence[Sentence]) -> dict[str, float]:
    """100 less the CoNLL 2018 F1: a token or a sentence is right if it spans the same characters."""
    errors, truths, guesses = {}, _lengths(gold), _lengths(found)
    if sum(truths["tokens"]) != sum(guesses["tokens"]):
        raise ValueError("the two cuts are not of one text")
    for measure in truths:
        truth, guess = (set(pairwise(accumulate(each[measure], initial=0))) for each in (truths, guesses))
        errors[measure] = 100 - 100 * Matches(len(truth & guess), len(truth), len(guess)).f1
    return errors


def _lengths(sentences: Sequence[Sentence]) -> dict[str, list[int]]:
    rows = [[len("".join(form.split())) for form in each.written_forms] for each in sentences]
    return {"tokens": list(chain(*rows)), "sentences": list(map(sum, rows))}


def cuts_table(gold: Mapping[str, str], runs: Mapping[str, tuple[str, int]]) -> pd.DataFrame:
    """`runs` gives the language and sample of each folder of SYSTEM.conllu."""
    truth = lru_cache(1)(lambda language: list(read_sentences(gold[language])))
    rows = [
        (language, path.stem, measure, sample, error)
        for folder, (language, sample) in runs.items()
        for path in sorted(Path(folder).glob("*.conllu"))
        for measure, error in cut_errors(truth(language), list(read_sentences(path))).items()
    ]
    return pd.DataFrame(rows, columns=list(MEASURED["cutting"].columns))
