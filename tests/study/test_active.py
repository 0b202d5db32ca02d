"""The simulation reveals only what it asks for, and scores the tagger that a user would get."""

import numpy as np
import pytest

from prgraph import InputError
from prgraph.labelling.labeller import Labeller
from prgraph.study import active
from prgraph.study.report.tables import choosing
from prgraph.study.samples import Split
from prgraph.tagging import training


@pytest.mark.parametrize("strategy", choosing.STRATEGIES)
def test_the_answers_are_gold_and_are_all_paid_for(toy_corpus, strategy):
    gold = toy_corpus(30)
    for answers, costs in active.checkpoints(gold, active.STRATEGIES[strategy](gold, 0, 20), [60, 20]):
        pairs = zip(sum(answers.tag_names(), []), sum(gold.tag_names(), []), strict=True)
        given = [(tag, truth) for tag, truth in pairs if tag]
        assert all(tag == truth for tag, truth in given) and set(answers.tagset) == dict(given).keys()
        assert costs["answers"] == len(given) >= costs["budget"]
        assert costs["tokens_read" if strategy.endswith("sentences") else "sentences_read"] == len(given)


def test_the_errors_are_those_of_the_labellers_taggers(toy_corpus):
    gold, new = (toy_corpus(200).select(part) for part in np.split(np.arange(200), [60]))
    [(answers, _)] = active.checkpoints(gold, active.STRATEGIES["random_tokens"](gold, 0, 20), [300])
    labeller = Labeller(gold.sentences(), gold.tagset, answers.tag_names(), seed=3)
    for method, error in active.errors(training.Prepared(gold), answers, new, 3).items():
        assert error == pytest.approx(
            100 - 100 * labeller.tagger(method).score(new.sentences(), new.tag_names())
        )


def test_a_budget_beyond_the_text_is_refused(toy_corpus):
    with pytest.raises(InputError, match="budget of 9,999"):
        next(active.simulate(Split(toy_corpus(30), 0), {"budgets": {"random_sentences": [9999]}}, 0))
