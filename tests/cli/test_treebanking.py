"""Several annotators, sheets of whole sentences, mended text and a treebank's three files."""

import shutil
from functools import partial
from pathlib import Path

import conllu
import openpyxl
import pytest
import treebank
from command_runner import RAW, assert_refused, write
from projects import answers, give, read_rows, recut, undo, validation_errors, write_rows
from sklearn.metrics import cohen_kappa_score

from prgraph.labelling.project import edits, mends
from prgraph.labelling.project.agreement import agreements, confusions
from prgraph.labelling.project.learning import Learner
from prgraph.labelling.project.state import WordChange
from prgraph.labelling.project.store import Project

NEW = conllu.parse(treebank.conllu(3, 2))


def fill(name, tag_of):
    rows = read_rows(name)
    write_rows(name, [row | {"tag": tag_of(number)} for number, row in enumerate(rows)])
    return [row["id"].rstrip("r") for row in rows]


def test_two_annotators_offline_share_only_the_stated_part_and_agree_on_it_blind(run):
    run("label", "a", "--text", RAW, "--tags", "N,V,X", "--annotators", "A,B", "--overlap", 25)
    shutil.copy("a", "b")
    assert_refused(run("ask", "a", "-o", "a.csv"), "say who is asked with --as")
    tags, asked = {"A": lambda number: "NVX"[number % 3], "B": lambda number: "NVN"[number % 3]}, {}
    for name in "AB":
        run("ask", name.lower(), "--as", name, "-n", 40, "-o", f"{name}.csv")
        asked[name] = fill(f"{name}.csv", tags[name])
        assert run("answer", name.lower(), f"{name}.csv").out.startswith("40 new answers")
    both = sorted({*asked["A"]} & {*asked["B"]})
    given = [[tags[name](asked[name].index(word)) for word in both] for name in "AB"]
    differing = sum(one != other for one, other in zip(*given, strict=True))
    assert len(both) == 10 and 0 < differing < 10
    assert f"disagree on {differing} words" in run("label", "a", "--merge", "b").out
    assert "Took in 0 changes" in run("label", "a", "--merge", "b").out
    exported = [word for each in conllu.parse(run("export", "a", "--checked").out) for word in each]
    assert sum(word["upos"] != "_" for word in exported) == 70 - differing
    with Project("a") as project:
        [found] = agreements(whole := project.whole())
        assert (found.names, found.tags) == (("A", "B"), 10)
        assert found.kappa == pytest.approx(cohen_kappa_score(*given))
        assert confusions(whole) == {(0, 2): differing}
        slot, sides = next(iter(whole.disputes.items()))
        settle = partial(edits.settle, [WordChange(*slot, 2, None)], [each.step.key for each in sides])
        project.record(settle, "settled", is_open=True)
        assert answers("a")[slot[:2]] == "X" and list(agreements(project.whole())) == [found]
        undo(project, "settled")
        assert slot[:2] not in answers("a")


def test_a_blind_answer_reaches_neither_the_other_annotator_nor_their_tagger(run):
    run("label", "p", "--text", RAW, "--tags", "N,V,X", "--annotators", "A,B")
    with Project("p", author="A") as first, Project("p", author="B") as second:
        shared, own = (first.state().parts[name][0] for name in (None, "A"))
        give(first, shared, 0, "N"), give(first, own, 0, "N")
        assert list(second.state().answers) == [(own, 0)]
        assert Learner(second).taught(second.state()).labels[shared] is None
        give(second, shared, 0, "V"), give(second, shared, 0, "X"), give(second, own, 0, "V")
        assert [each.state().checked(shared)[0] for each in (first, second)] == ["N", "X"]
        assert answers("p") == {(own, 0): "V"}
        assert [each.tags for each in agreements(first.whole())] == [1]


def test_attachment_counts_heads_and_then_relations(run):
    run(
        "label",
        "p",
        "--text",
        write("a.txt", "a b c d\n"),
        "--tags",
        "N,V",
        "--annotators",
        "A,B",
        "--overlap",
        100,
    )
    trees = {"A": ([2, 0, 2, 3], "det root obj amod"), "B": ([2, 0, 2, 2], "nsubj root obj amod")}
    for name, (heads, relations) in trees.items():
        with Project("p", author=name) as project:
            for token, (head, relation) in enumerate(zip(heads, relations.split(), strict=True)):
                give(project, 0, token, head, field="head"), give(project, 0, token, relation, field="deprel")
            whole = project.whole()
    assert [each[-3:] for each in agreements(whole)] == [(4, 0.75, 0.5)]
    assert (whole.values("head", 0), whole.trees) == (["2", "0", "2", None], set())


@pytest.fixture
def project(run):
    """Twelve finished sentences, then three raw ones."""
    files = (
        write("tb.conllu", treebank.conllu(12, 1)),
        write("raw.txt", treebank.running_text(treebank.conllu(3, 2))),
    )
    assert run("label", "p", "--text", *files, "--tokenize", "--tags", "upos").status == 0
    with Project("p") as project:
        yield project


def test_a_sheet_of_sentences_finishes_those_that_are_done_and_takes_only_changes_from_the_rest(run, project):
    assert "Wrote 3 sentences" in run("ask", "p", "--sentences", "-o", "s.csv").out
    assert "no cell has changed" in run("answer", "p", "s.csv").err and len(project.state().finished) == 12
    rows = sorted(read_rows("s.csv"), key=lambda row: (row["id"].split("-")[1], int(row["word_number"])))
    gold = [word for word in NEW[0] if isinstance(word["id"], int)]
    for row, word in zip(rows, gold, strict=False):
        row |= {name: str(word[name]) for name in ("lemma", "head", "deprel")} | {"tag": word["upos"]}
    rows[1]["done"], rows[-1]["lemma"] = "OK", "stop"
    assert run("answer", "p", write_rows("s.csv", rows[::-1])).status == 0
    state = project.state()
    assert state.finished == {*range(13)} and not state.handed_out
    assert state.values("head", 12) == [str(word["head"]) for word in gold] and all(state.values("feats", 12))
    assert not any(state.checked(14)) and list(filter(None, state.values("lemma", 14))) == ["stop"]


def test_a_checked_lemma_is_mended_in_a_workbook_and_a_later_answer_is_kept(run, project):
    run("ask", "p", "--only", "2", "-o", "s.xlsx")
    book = openpyxl.load_workbook("s.xlsx")
    lemma = [cell.value for cell in book.active[1]].index("lemma")
    for row in 2, 3:
        book.active[row][lemma].value = "mine"
    book.active[4][lemma].value = None
    book.save("s.xlsx")
    give(project, 1, 1, "later", field="lemma"), recut(project, 0, 0, 1, ["E", "l"])
    assert "is mine here, but later in the project" in run("answer", "p", "s.xlsx").err
    assert project.state().values("lemma", 1)[:3] == ["mine", "later", None]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"head": "1"}, "would close a cycle"),
        ({"head": "0"}, "second root"),
        ({"head": "99"}, "HEAD is '99'"),
        ({"done": "maybe"}, "takes ok or nothing"),
        ({"word_number": "5"}, "this is word 2"),
        ({"as_asked": "[]"}, "as_asked is missing, or has been changed"),
    ],
)
def test_one_wrong_row_of_a_sentence_is_named(run, cells, message):
    run("label", "p", "--text", write("tb.conllu", treebank.conllu(2, 1)))
    run("ask", "p", "--only", "1", "-o", "s.csv")
    first, second, *rest = read_rows("s.csv")
    result = run("answer", "p", write_rows("s.csv", [first, second | cells, *rest]))
    assert_refused(result, message)
    assert "s.csv, line 3" in result.err


def test_the_three_files_are_valid_and_no_sentence_ever_changes_its_file(run, project):
    def parts():
        assert "Left out as unfinished: 3 sentences" in run("export", "p", "--split", "-o", "x.conllu").out
        texts = {part: Path(f"x-{part}.conllu").read_text("utf-8") for part in ("train", "dev", "test")}
        assert not validation_errors("".join(texts.values()), level=2)
        return {each.metadata["sent_id"]: part for part, text in texts.items() for each in conllu.parse(text)}

    before = parts()
    assert sorted(before.values()) == ["dev", "test", *["train"] * 10]
    ids = project.state().text.lines[0].ids
    project.record(partial(mends.remove, ids[0], ids[-1]))
    run("label", "p", "--text", write("more.conllu", treebank.conllu(10, 3)))
    after = parts()
    assert len(after) == 21 and before.items() - after.items() == {("1-0", "train")}


def test_new_text_and_the_model_are_cut_as_the_mends_teach(run):
    text = "Voy al río con la Sra. Paz. Es un e.mail raro.\n"
    run("label", "p", "--text", write("a.txt", text), "--tokenize", "--tags", "N,V")
    with Project("p") as project:
        assert project.state().tokens[0] == ["Voy", "al", "río", "con", "la", "Sra", "."]
        project.record(partial(mends.join, "2-1"))
        recut(project, 0, 5, 2, ["Sra."]), recut(project, 0, 1, 1, ["a", "el"], "al")
        result = run(
            "label", "p", "--text", write("a.txt", f"{text}\nLa Sra. Luz va al mar.\n"), "--tokenize"
        )
        assert "holds 3 sentences" in result.out
        assert project.state().tokens[2] == ["La", "Sra.", "Luz", "va", "a", "el", "mar", "."]
        for token in 1, 2, 6:  # A model spells out no rare word that is not labelled.
            give(project, 0, token, "N")
        give(project, 1, 0, "V"), give(project, 1, 0, "ser", field="lemma")
    run("export", "p", "-o", "my.model")
    [sentence] = conllu.parse(
        run("tag", "my.model", write("b.txt", "La Sra. Paz mira al sol."), "--tokenize").out
    )
    assert [word["form"] for word in sentence] == ["La", "Sra.", "Paz", "mira", "al", "a", "el", "sol", "."]


def test_a_removed_sentence_stays_out_but_a_removed_file_can_be_added_anew(run):
    files = write("a.txt", "One here. Two here.\n"), write("b.txt", "Another text.\n")
    run("label", "p", "--text", *files, "--tokenize", "--tags", "N,V")
    with Project("p") as project:
        project.record(partial(mends.remove, "1-1", "1-3"))
        assert "holds 2 sentences" in run("label", "p", "--text", "a.txt", "--tokenize").out
        project.record(partial(mends.remove_file, project, "a.txt"))
        run("label", "p", "--text", "a.txt")
        assert project.state().tokens == [["Another", "text", "."], ["One", "here.", "Two", "here."]]


def test_what_a_spreadsheet_does_to_a_cell_is_no_correction(run):
    words = ["007", "1/2", "true", "año", "3/4"]
    rows = "".join(f"{word}\t{word}\t{'NV'[at % 2]}\n" for at, word in enumerate(words))
    run("label", "p", "--text", write("a.tsv", f"token\tlemma\ttag\n{rows}"))
    run("ask", "p", "--only", "1", "-o", "s.csv")
    saved = zip(read_rows("s.csv"), ["7", "02-Jan", "TRUE", "an\u0303o", "3/4"], strict=True)
    *same, last = [row | {"word": cell, "lemma": cell} for row, cell in saved]
    assert "1 changed" in run("answer", "p", write_rows("s.csv", [*same, last | {"lemma": "0.75"}])).out
    with Project("p") as project:
        assert project.state().values("lemma", 0) == [*words[:-1], "0.75"]


@pytest.mark.parametrize(
    "given", [{"head": 0}, {"head": 2}, {"deprel": "det"}, {"head": 0, "deprel": "pred"}], ids=str
)
def test_one_part_of_an_arc_is_exported_as_checked_and_nothing_else_of_the_tree(run, given):
    run("label", "p", "--text", write("a.tsv", "the\tD\nhen\tN\nlays\t_\n\na\t_\ncow\t_\n"))
    with Project("p") as project:
        for field, value in given.items():
            give(project, 0, 0, value, field=field)
        cells = project.state().cells
    assert run("export", "p", "-o", "out.conllu").status == 0
    run("label", "again", "--text", "out.conllu")
    with Project("again") as again:
        assert again.state().cells == cells
