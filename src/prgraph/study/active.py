"""The labelling loop, simulated. A gold tag is revealed only as the answer to a question about its token."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from prgraph.base.errors import InputError
from prgraph.data import evaluation
from prgraph.data.corpus import NO_TAG, Corpus
from prgraph.labelling.labeller import Labeller, changes_for
from prgraph.study.samples import Split
from prgraph.tagging import training
from prgraph.tagging.methods.registry import method_settings
from prgraph.tagging.model.forgetting import as_users_get
from prgraph.tagging.model.predictor import Predictor

Visits = Iterator[tuple[int, Sequence[int]]]
"""Each is one reading of a sentence, and the places in it that are then tagged."""


def _random_sentences(gold: Corpus, seed: int, batch: int) -> Visits:
    for sentence in np.random.RandomState(seed).permutation(len(gold)).tolist():
        yield sentence, range(gold.lengths[sentence])


def _random_tokens(gold: Corpus, seed: int, batch: int) -> Visits:
    order = np.random.RandomState(seed).permutation(len(gold.tokens))
    for position, sentence in zip(order.tolist(), gold.sentence_of_token[order].tolist(), strict=True):
        yield sentence, [position - gold.offsets[sentence]]


def _chosen_tokens(gold: Corpus, seed: int, batch: int) -> Visits:
    labeller, tags = Labeller(gold.sentences(), gold.tagset, seed=seed), gold.tag_names()
    while questions := labeller.suggest(batch):
        for sentence, token, *_ in questions:
            labeller.answer(sentence, token, tags[sentence][token])
            yield sentence, [token]


def _chosen_sentences(gold: Corpus, seed: int, batch: int) -> Visits:
    labeller, tags = Labeller(gold.sentences(), gold.tagset, seed=seed), gold.tag_names()
    while sentences := labeller.suggest_sentences(max(1, batch // 5)):
        for sentence in sentences:
            for token, tag in enumerate(tags[sentence]):
                labeller.answer(sentence, token, tag)
            yield sentence, range(len(tags[sentence]))


STRATEGIES: Mapping[str, Callable[[Corpus, int, int], Visits]] = {
    "random_sentences": _random_sentences,
    "random_tokens": _random_tokens,
    "chosen_sentences": _chosen_sentences,
    "chosen_tokens": _chosen_tokens,
}


def checkpoints(
    gold: Corpus, visits: Visits, budgets: Sequence[int]
) -> Iterator[tuple[Corpus, dict[str, int]]]:
    """The answers once each budget is reached, and what they cost. A sentence that is begun is finished."""
    is_answered, read = np.zeros(len(gold.tokens), bool), []
    for budget in sorted(budgets):
        while is_answered.sum() < budget:
            sentence, places = next(visits)
            is_answered[gold.offsets[sentence] + np.array(places, int)] = True
            read.append(sentence)
        answers = replace(gold, tags=np.where(is_answered, gold.tags, NO_TAG)).keep_tags(np.arange(len(gold)))
        costs = {"budget": budget, "answers": int(is_answered.sum()), "sentences_read": len(read)}
        yield answers, costs | {"tokens_read": int(gold.lengths[read].sum())}


def errors(prepared: training.Prepared, answers: Corpus, new: Corpus, seed: int) -> dict[str, float]:
    """Of what `Labeller.tagger` gives without the graph and with it. The second starts from the first."""
    fit, found = None, {}
    for method in "crf_plus", "joint_plus":
        settings = method_settings(method, {"seed": seed, **changes_for(answers)})
        fit = training.fit(prepared, answers, settings, start=fit)
        tagging = Predictor(as_users_get(fit.model, answers)).tag(new.text())
        tags = replace(new, tagset=answers.tagset).tag_names(tagging.tags)
        accuracy = evaluation.accuracy(new.tag_names(), tags)
        found[method] = 100 * (1 - accuracy.correct / accuracy.total)
    return found


def simulate(split: Split, design: Mapping[str, Any], seed: int) -> Iterator[dict[str, Any]]:
    """A row for each strategy, budget and method. `design` is the config's `active` block."""
    gold = split.gold.select(split.training("inductive", design.get("sentences")))
    new, prepared = split.gold.select(split.held_out()), training.Prepared(gold)
    if (gold.tags == NO_TAG).any():
        raise InputError("`active` needs a tag for every token, as any of them may be asked about")
    if (most := max(map(max, design["budgets"].values()))) > len(gold.tokens):
        raise InputError(f"a budget of {most:,} is more than the text's {len(gold.tokens):,} tokens")
    for strategy, budgets in design["budgets"].items():
        visits = STRATEGIES[strategy](gold, seed, design["batch"])
        for answers, costs in checkpoints(gold, visits, budgets):
            for method, error in errors(prepared, answers, new, seed).items():
                yield {"strategy": strategy, "method": method, "error": error, **costs}
