"""An estimate of accuracy for users who have no test set."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from prgraph.api.scoring import tag_scores
from prgraph.api.trainer import Trainer
from prgraph.base.errors import InputError
from prgraph.base.progress import listening
from prgraph.cli.report import percent
from prgraph.cli.terminal import stage_bar
from prgraph.cli.training_data import tagset_of
from prgraph.data.folds import folds
from prgraph.data.raw import RawText
from prgraph.formats import Sentence

FOLDS = 5
Fold = tuple[list[Sentence], list[Sentence]]


def split_folds(labelled: Sequence[Sentence], seed: int) -> list[Fold]:
    """The training and the held-out sentences of each fold."""
    if len(labelled) < FOLDS:
        raise InputError(f"--cross-validate needs at least {FOLDS} tagged sentences, not {len(labelled)}")
    order = np.random.RandomState(seed).permutation(len(labelled))
    parts = [
        ([*compress(labelled, ~is_held_out[order])], [*compress(labelled, is_held_out[order])])
        for is_held_out in folds(len(labelled), FOLDS)
    ]
    if any(len(tagset_of(kept)) < 2 for kept, _ in parts):
        raise InputError("--cross-validate would leave a fold with only one tag; tag more sentences")
    return parts


def cross_validate(trainer: Trainer, parts: list[Fold], blank: list[Sentence], raw: RawText) -> str:
    """Describe the scores on held-out sentences. A fold sees all the raw text, but not even their words."""
    gold, predicted, shares = [], [], []
    for number, (kept, held_out) in enumerate(parts, 1):
        with stage_bar(f"fold {number} of {len(parts)}: ") as progress, listening(progress):
            pipeline = _restricted(trainer, tagset_of(kept)).fit(kept + blank, raw).pipeline
        guesses = list(pipeline.annotate(each.tokens for each in held_out))
        shares.append(tag_scores(held_out, guesses, ())["accuracy"])
        gold += held_out
        predicted += guesses
    scores = tag_scores(gold, predicted, ())
    return (
        f"Cross-validated accuracy: {percent(scores['accuracy'])} "
        f"({len(parts)} folds, from {percent(min(shares))} to {percent(max(shares))})"
    ) + (f"\nCross-validated span F1: {percent(scores['spans']['f1'])}" if "spans" in scores else "")


def _restricted(trainer: Trainer, tagset: set[str]) -> Trainer:
    """For the tags alone, with settings that name only `tagset`, since a fold may lack a rare tag."""
    lexicon = {word: own for word, tags in (trainer.lexicon or {}).items() if (own := tagset & set(tags))}
    parameters = dict(trainer.parameters)
    if parameters.get("punctuation_tag") not in (None, "auto", *tagset):
        parameters["punctuation_tag"] = "none"
    return replace(trainer, parameters=parameters, lexicon=lexicon, columns=())
