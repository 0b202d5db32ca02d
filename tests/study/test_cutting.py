import io

import pytest
import treebank
from udtools import udeval

from prgraph import read_sentences
from prgraph.study.morphology.cutting import cut, cuts_table
from prgraph.study.morphology.peer import cut_with_udpipe
from prgraph.study.report.tables.columns import tabulate_cuts


def official(text):
    rows = [line.split("\t") for line in text.split("\n")]
    for row in (row for row in rows if row[0].isdigit()):
        row[6:8] = ["0", "root"] if row[0] == "1" else ["1", "dep"]
    return udeval.load_conllu(io.StringIO("\n".join(map("\t".join, rows))), "", {})


def test_the_errors_in_cuts_are_the_official_scorers(tmp_path):
    # Three gold sentences end in a mark that no system has seen.
    gold = (
        treebank.conllu(27, 1)
        + treebank.conllu(3, 2).replace("\t.\t.\t", "\t~~\t~~\t")
        + treebank.conllu(2, 3)
    )
    files = {"a.conllu": treebank.conllu(20, 0), "raw.txt": "El dat.\n", "gold.conllu": gold}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    labelled, raw, held_out = (tmp_path / name for name in files)
    cut(labelled, raw, held_out, folder := tmp_path / "cuts")
    cut_with_udpipe(
        labelled, held_out, {"udpipe": {"epochs": 1, "segment_size": 10, "dimension": 16}}, folder
    )
    table = cuts_table({"own": held_out}, {folder: ("own", 0)})

    assert set(table["system"]) == {"prgraph", "unlearnt", "udpipe"}
    for _, system, measure, _, error in table.itertuples(index=False):
        scores = udeval.evaluate(official(gold), official((folder / f"{system}.conllu").read_text()))
        assert 0 < error == pytest.approx(100 - 100 * scores[measure.title()].f1)
    assert len(list(read_sentences(folder / "prgraph.conllu"))) == 29
    assert tabulate_cuts(table).sections[0].header == [
        "Language",
        "udpipe",
        "unlearnt",
        "prgraph",
        "Fewer errors",
    ]
