import io
import random

import pytest
from udtools import udeval

from prgraph import Sentence, read_sentences
from prgraph.api.scoring import column_scores, tag_scores

NAMES = {"words": "Words", "upos": "UPOS", "xpos": "XPOS", "ufeats": "UFeats", "lemma": "Lemmas"}
VALUES = [["a", "b", "_"], ["X", "SYM"], ["p", "_"], ["_", "Case=Nom", "Case=Nom|Form=Len", "Form=Len"]]


def annotation(text, chance):
    """Any cut of the text into tokens, some of which are any two or three words."""
    lines, count = [], 0
    while text:
        size = chance.randint(1, 3)
        form, text = text[:size], text[size:]
        words = (
            chance.choices(["a", "B", "b", "ab"], k=chance.randint(2, 3)) if chance.random() < 0.3 else [form]
        )
        if words[1:]:
            lines.append("\t".join([f"{count + 1}-{count + len(words)}", form, *"_" * 8]))
        for word in words:
            count += 1
            lines.append("\t".join([str(count), word, *map(chance.choice, VALUES), str(count - 1), *"___"]))
        if chance.random() < 0.2 or not text:
            lines, count = [*lines, ""], 0
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("seed", range(40))
def test_scores_are_those_of_the_official_scorer(seed, tmp_path):
    chance = random.Random(seed)
    text = "".join(chance.choices("ab", k=150))
    files = {tmp_path / f"{name}.conllu": annotation(text, chance) for name in ("gold", "found")}
    for path, content in files.items():
        path.write_text(content)
    official = udeval.evaluate(*(udeval.load_conllu(io.StringIO(each), "", {}) for each in files.values()))
    ours = column_scores(*(list(read_sentences(path)) for path in files), ["upos", "lemma", "xpos", "feats"])
    for name, theirs in NAMES.items():
        expected = official[theirs]
        assert ours[name].correct == expected.correct and ours[name].f1 == pytest.approx(expected.f1)


def scores_of(gold, predicted, words=None, seen=()):
    return tag_scores(*(list(map(Sentence, words or gold, tags)) for tags in (gold, predicted)), seen)


def counts(scores):
    return [(name, row["correct"], row["gold"], row["predicted"]) for name, row in scores.items()]


def test_tags_against_counts_worked_out_on_paper():
    words = [["the", "cafe\u0301", "opens", "early"], ["hens", "peck"]]
    gold = [["DET", "NOUN", "VERB", None], ["NOUN", "VERB"]]
    found = scores_of(
        gold, [["DET", "NOUN", "NOUN", "ADV"], ["ADJ", "NOUN"]], words, {"café", "peck", "early"}
    )
    assert (found["tokens"], found["accuracy"]) == (5, 2 / 5)
    assert [found[key] for key in ("seen", "unseen")] == [{"tokens": n, "accuracy": 1 / n} for n in (2, 3)]
    assert counts(found["tags"]) == [("NOUN", 1, 2, 3), ("VERB", 0, 2, 0), ("DET", 1, 1, 1), ("ADJ", 0, 0, 1)]
    assert [found["tags"]["NOUN"][key] for key in ("precision", "recall", "f1")] == [1 / 3, 1 / 2, 2 / 5]
    assert found["tags"]["VERB"]["precision"] == found["tags"]["ADJ"]["recall"] == 0
    assert [tuple(row.values()) for row in found["confusions"]] == [("VERB", "NOUN", 2), ("NOUN", "ADJ", 1)]


def test_composed_and_decomposed_tags_match():
    assert scores_of([["E\u0301"]], [["É"]])["accuracy"] == 1


def test_unequal_lengths_are_refused():
    with pytest.raises(ValueError, match="shorter"):
        scores_of([["X", "Y"]], [["X"]])


def test_spans_must_match_exactly_and_sentences_with_gaps_are_skipped():
    spans = scores_of([["B-A", "I-A", "B-B"], ["B-A", None]], [["B-A", "O", "B-B"], ["B-A", "O"]])["spans"]
    assert counts({"all": spans} | spans["types"]) == [("all", 1, 2, 2), ("A", 0, 1, 1), ("B", 1, 1, 1)]
