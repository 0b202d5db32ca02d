"""An estimate of accuracy for users who have no test set."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from prgraph.base.errors import InputError
from prgraph.cli.report import percent
from prgraph.cli.terminal import stage_bar
from prgraph.cli.training_data import tagset_of
from prgraph.data import evaluation
from prgraph.data.spans import marks_spans
from prgraph.formats import Sentence

if TYPE_CHECKING:
    from prgraph.api.tagger import Tagger
    from prgraph.data.raw import RawText

FOLDS = 5
Fold = tuple[list[Sentence], list[Sentence]]


def split_folds(labelled: Sequence[Sentence], seed: int) -> list[Fold]:
    """The training and the held-out sentences of each fold."""
    from sklearn.model_selection import KFold

    if len(labelled) < FOLDS:
        raise InputError(f"--cross-validate needs at least {FOLDS} tagged sentences, not {len(labelled)}")
    splits = KFold(FOLDS, shuffle=True, random_state=seed).split(range(len(labelled)))
    folds = [([labelled[i] for i in kept], [labelled[i] for i in held_out]) for kept, held_out in splits]
    if any(len(tagset_of(kept)) < 2 for kept, _ in folds):
        raise InputError("--cross-validate would leave a fold with only one tag; tag more sentences")
    return folds


def cross_validate(tagger: "Tagger", folds: list[Fold], blank: list[list[str]], raw: "RawText") -> str:
    """Describe the scores on held-out sentences. A fold sees all the raw text, but not even their words."""
    gold, predicted, shares = [], [], []
    for number, (kept, held_out) in enumerate(folds, 1):
        fold_tagger = _restricted(tagger, tagset_of(kept))
        with stage_bar(f"fold {number} of {len(folds)}: ") as progress:
            words, tags = [sentence.tokens for sentence in kept], [sentence.tags for sentence in kept]
            fold_tagger.fit(words + blank, [*tags, *[None] * len(blank)], progress, unlabelled=raw)
        truths = [sentence.tags for sentence in held_out]
        guesses = fold_tagger.predict([sentence.tokens for sentence in held_out])
        shares.append(evaluation.accuracy(truths, guesses).value or 0.0)
        gold += truths
        predicted += guesses
    summary = (
        f"Cross-validated accuracy: {percent(evaluation.accuracy(gold, predicted).value)} "
        f"({len(folds)} folds, from {percent(min(shares))} to {percent(max(shares))})"
    )
    if marks_spans(tagger.classes_):
        summary += f"\nCross-validated span F1: {percent(evaluation.span_scores(gold, predicted)[0].f1)}"
    return summary


def _restricted(tagger: "Tagger", tagset: set[str]) -> "Tagger":
    """An unfitted tagger whose settings name only `tagset`, since a fold may lack a rare tag."""
    # Not sklearn's `clone`, which would copy the word vectors for each fold.
    settings = tagger.get_params(deep=False)
    if settings["lexicon"]:
        allowed = {word: tagset.intersection(tags) for word, tags in settings["lexicon"].items()}
        settings["lexicon"] = {word: tags for word, tags in allowed.items() if tags}
    if settings["punctuation_tag"] not in (None, "auto", *tagset):
        settings["punctuation_tag"] = "none"
    return type(tagger)(**settings)
