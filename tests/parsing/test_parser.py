import random
from dataclasses import replace

import numpy as np
import pytest
import treebank
from hypothesis import example, given, settings
from hypothesis import strategies as st

from prgraph import Annotator, Corpus, InputError, Sentence, Tagger, read_sentences
from prgraph.api.trainer import Trainer
from prgraph.base.archive import load_arrays, save_arrays
from prgraph.base.limits import MAX_PARSED_WORDS
from prgraph.formats.annotations import chosen_columns, known_values
from prgraph.learning.lesson import ParserSettings
from prgraph.learning.regularizers import check_gradient
from prgraph.parsing.context import plain_context
from prgraph.parsing.decoding import HeadCalibration
from prgraph.parsing.examples import Trees
from prgraph.parsing.rounds import attachments, smoothness
from prgraph.structure.tree.arcs import Arcs


def read(folder, text):
    (folder / "file.conllu").write_text(text)
    return list(read_sentences(folder / "file.conllu"))


def fitted(labelled, raw=(), predict="head", **options):
    return Annotator(predict, Tagger("crf", order=1, **options)).fit(labelled, raw)


def words_of(sentences):
    return [each.tokens for each in sentences]


def with_tree(sentence, heads, relations=None):
    return replace(
        sentence, columns=sentence.columns | {"head": heads, "deprel": relations or [None] * len(heads)}
    )


def is_tree(heads):
    """Following heads from any word ends at the one root."""
    heads, ends = [0, *map(int, heads)], list(range(len(heads) + 1))
    for _ in heads:
        ends = [heads[end] for end in ends]
    return heads[1:].count(0) == 1 and not any(ends)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("trees")


@pytest.fixture(scope="module")
def labelled(folder):
    return read(folder, treebank.conllu(20, 1))


@pytest.fixture(scope="module")
def gold(folder):
    return read(folder, treebank.conllu(40, 3))


@pytest.fixture(scope="module")
def raw(folder):
    return words_of(read(folder, treebank.conllu(40, 2)))


@pytest.fixture(scope="module")
def parser(labelled, raw):
    return fitted(labelled, raw, "feats,head")


def test_trees_are_learnt_with_their_subtypes_and_without_a_look_at_the_given_ones(parser, gold):
    found = parser.annotate(words_of(gold))
    assert parser.score(gold)["las"] > 0.97
    assert "obl:arg" in found[0].columns["deprel"]
    flat = [with_tree(each, ["0", *"1" * (len(each.tokens) - 1)]) for each in gold]
    assert [each.columns["head"] for each in parser.annotate(flat)] == [
        each.columns["head"] for each in found
    ]


@settings(max_examples=25, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(["el", "de", ".", "lo", "zzz", "batamara"]), max_size=12), max_size=4)
)
def test_any_words_get_one_root_and_no_cycle(parser, sentences):
    for each in parser.annotate(sentences, confidence=True):
        heads, relations = each.columns["head"], each.columns["deprel"]
        assert is_tree(heads) or not each.tokens
        assert [head == "0" for head in heads] == [relation == "root" for relation in relations]
        assert len(each.head_confidences) == len(heads)


def with_the_last_article_first(sentence):
    """Its arc then crosses the root's."""
    order = list(range(len(sentence.tokens)))
    order.insert(0, order.pop(-3))
    columns = {name: [values[old] for old in order] for name, values in sentence.columns.items()}
    columns["head"] = [
        head if head == "0" else str(order.index(int(head) - 1) + 1) for head in columns["head"]
    ]
    return Sentence(
        [sentence.tokens[old] for old in order], [sentence.tags[old] for old in order], columns=columns
    )


def test_crossing_arcs_are_learnt_and_predicted(labelled, gold):
    crossed = list(map(with_the_last_article_first, gold))
    found = fitted(map(with_the_last_article_first, labelled)).annotate(words_of(crossed))
    assert (
        np.mean([a.columns["head"][0] == b.columns["head"][0] for a, b in zip(found, crossed, strict=True)])
        > 0.9
    )


def test_partial_trees_teach(labelled, gold):
    chance = np.random.default_rng(0)

    def thinned(values):
        return [value if chance.random() < 0.5 else "_" for value in values]

    partial = [
        with_tree(each, thinned(each.columns["head"]), thinned(each.columns["deprel"])) for each in labelled
    ]
    assert fitted(partial).score(gold)["las"] > 0.9


def test_heads_alone_and_a_single_tree_are_enough(labelled, raw):
    [found] = fitted([with_tree(labelled[0], labelled[0].columns["head"])], raw[:3]).annotate(
        [labelled[0].tokens]
    )
    assert found.columns["head"] == labelled[0].columns["head"]
    assert set(found.columns["deprel"]) == {"root", "dep"}


@settings(max_examples=25, deadline=None)
@given(st.integers())
@example(23964)
def test_any_part_of_any_tree_is_kept_and_completed(parser, seed):
    chance = random.Random(seed)
    sentence = Sentence(["el", "batamanik", "badoruv", "lo", "de", "la", "rhosemanim", "."], [None] * 8)
    order = chance.sample(range(1, len(sentence.tokens) + 1), len(sentence.tokens))
    tree = {word: chance.choice(order[:place] or [0]) for place, word in enumerate(order)}
    heads = [str(tree[word]) if chance.random() < 0.5 else None for word in sorted(tree)]
    relations = [chance.choice([None, "obj", "new"]) if tree[word] else None for word in sorted(tree)]
    [found] = parser.annotate([with_tree(sentence, heads, relations)], keep=True, confidence=True)
    assert is_tree(found.columns["head"])
    assert [head == "0" for head in found.columns["head"]] == [
        each == "root" for each in found.columns["deprel"]
    ]
    for name, kept in ("head", heads), ("deprel", relations):
        assert [old and new for old, new in zip(kept, found.columns[name], strict=True)] == kept
    assert all(value == 1 for value, head in zip(found.head_confidences, heads, strict=True) if head)


def test_a_long_sentence_is_parsed_in_pieces_and_learnt_from(parser, labelled, gold):
    [long] = parser.annotate([[word for each in gold for word in each.tokens][:210]], confidence=True)
    heads = long.columns["head"]
    assert len(heads) > MAX_PARSED_WORDS and is_tree(heads)
    assert long.columns["deprel"].count("root") == 1
    assert long.columns["deprel"].count("dep") == long.head_confidences.count(0) == 1
    assert parser.annotate([long], keep=True)[0].columns == long.columns
    with pytest.raises(InputError, match="over 200 words cannot be completed"):
        parser.annotate([with_tree(long, [None, *heads[1:]])], keep=True)
    assert fitted([long, *labelled[:4]]).score(gold)["uas"] > 0.8


@pytest.mark.parametrize(
    ("heads", "line", "cause"),
    [
        ("2 3 1 0", 2, "the heads form a cycle: 1 -> 2 -> 3 -> 1"),
        ("0 1 3 _", 4, "the heads form a cycle: 3 -> 3"),
        ("0 1 0 3", 4, "words 1 and 3 are both the root"),
        ("0 1 5 3", 4, "HEAD is '5'; write a word's number from 1 to 4"),
        ("0 -1 1 1", 3, "HEAD is '-1'"),
    ],
)
def test_what_is_no_tree_is_refused_with_its_line(tmp_path, heads, line, cause):
    rows = [f"{n}\tw{n}\t_\tT{n}\t_\t_\t{head}\tdep\t_\t_\n" for n, head in enumerate(heads.split(), 1)]
    with pytest.raises(InputError, match=rf"file\.conllu, line {line}: {cause}"):
        fitted(read(tmp_path, "# a comment\n" + "".join(rows)))


@given(st.lists(st.integers(0, 5), min_size=5, max_size=5))
def test_exactly_the_trees_are_accepted(heads):
    sentence = with_tree(Sentence(list("abcde"), list("ABCDE")), list(map(str, heads)))
    try:
        accepted = known_values([sentence], "head") == [sentence.columns["head"]]
    except InputError:
        accepted = False
    assert accepted == is_tree(heads)


def test_a_saved_parser_parses_alike_and_threads_change_nothing(parser, labelled, raw, gold, tmp_path):
    parser.save(tmp_path / "one")
    fitted(labelled, raw, "feats,head", threads=3).save(tmp_path / "three")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "three").read_bytes()
    assert Annotator.load(tmp_path / "one").annotate(gold, confidence=True) == parser.annotate(
        gold, confidence=True
    )


def test_a_damaged_parser_is_refused(parser, tmp_path):
    parser.save(tmp_path / "whole")
    header, arrays = load_arrays(tmp_path / "whole")
    names = [name for name in arrays if name.startswith(("columns/parser/first", "columns/parser/second"))]
    assert len(names) == 7
    for name in names:
        save_arrays(tmp_path / "cut", header, arrays | {name: arrays[name][: len(arrays[name]) // 2]})
        with pytest.raises(InputError, match="columns are damaged"):
            Annotator.load(tmp_path / "cut")


def test_calibration_recovers_the_odds_of_simulated_heads():
    chance = np.random.default_rng(0)
    odds = chance.normal(1, 2.5, (20_000, 2)).clip(-8, 8)
    is_right = chance.random(len(odds)) < 1 / (1 + np.exp(0.4 - odds @ [0.1, 0.6]))
    assert HeadCalibration().fitted(1 / (1 + np.exp(-odds)), is_right) == pytest.approx(
        [0.1, 0.6, -0.4], abs=0.05
    )


def test_the_graph_sees_each_words_attachment_and_has_the_right_gradient(parser, gold):
    model, tagged = parser._pipeline.later["parser"], gold[:3]
    corpus = Corpus.from_sentences(words_of(tagged), [each.tags for each in tagged], model.tagset)
    heads, relations = (
        [value for each in tagged for value in each.columns[name]] for name in ("head", "deprel")
    )
    context, classes = (
        plain_context(model.reader(corpus, None), Arcs.every(corpus.offsets)),
        len(model.relations) + 1,
    )
    trees = Trees.of(corpus, heads, relations, model.relations)
    labels = context.arcs.labels(*trees)
    pooled = (attachments(context, labels, classes) @ np.eye(classes)[labels].ravel()).reshape(len(heads), -1)
    kinds = [
        (name, head > word, corpus.tags[head])
        for word, (head, name) in enumerate(zip(trees.heads, relations, strict=True))
    ]
    assert (pooled @ pooled.T).tolist() == [[a == b for a in kinds] for b in kinds]
    arcs = Corpus.from_sentences([["arc"] * len(labels)], tagset=list(map(str, range(classes))))
    assert check_gradient(smoothness(context, labels, classes, 1.0), arcs) < 1e-4


def test_raw_text_and_its_graph_each_change_the_weights(labelled, raw):
    def weights(**changes):
        trainer = Trainer(
            "crf", {"order": 1}, columns=chosen_columns("head"), parsing=ParserSettings(**changes)
        )
        return trainer.fit(labelled[:6], raw[:10]).pipeline.later["parser"].passes.second.weights.tobytes()

    assert len({weights(raw_tokens=0), weights(), weights(graph_strength=1)}) == 3
