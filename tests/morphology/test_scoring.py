import io
import random

import pytest
from udtools import udeval

from prgraph import read_sentences
from prgraph.morphology.scoring import column_scores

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
