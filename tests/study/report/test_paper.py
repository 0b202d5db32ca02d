"""Where the paper's numbers appear, and the table and figures that follow the paper."""

import re
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from prgraph.study.datasets.catalogue import DATASETS
from prgraph.study.report.figures.bars import draw_figure_1a, draw_relative_gain
from prgraph.study.report.figures.convergence import draw_convergence
from prgraph.study.report.figures.letters import WRONG, draw_figure_2, draw_misread_words
from prgraph.study.report.opening import write_opening
from prgraph.study.report.paper import ERRORS
from prgraph.study.report.publication import measured_outline, publish, redraw_published
from prgraph.study.report.registry import Outline, reports_of
from prgraph.study.report.schema import TERMS
from prgraph.study.report.tables.comparisons import tabulate_comparisons
from prgraph.study.report.tables.formats import Document, number, save_document
from prgraph.study.report.tables.paper_table import tabulate_paper_table
from prgraph.study.report.tables.relative_gain import tabulate_relative_gain

TAGGING = ["en", "de", "es", "pt", "da", "sl", "sv", "el", "it", "nl"]
METHODS = {"crf": 10.0, "joint": 8.0, "joint_q": 5.0}
BLANK, TOP_ROW = "." * 128, "#" * 8 + "." * 120


@pytest.fixture(autouse=True)
def handwriting(monkeypatch):
    monkeypatch.setitem(DATASETS, "ocr", replace(DATASETS["en"], sentences=6877))


def tables(languages, samples=10, cut=None, methods=METHODS, **columns):
    """errors.csv and corpora.csv. A method's error is the same in every language and sample."""
    rows = [(name, *pair, n) for name in languages for pair in methods.items() for n in range(samples)]
    errors = pd.DataFrame(rows, columns=["language", "method", "error", "sample"])
    errors = errors.assign(**{"labelled": 100, "setting": "transductive"} | columns)
    sizes = [cut or DATASETS[name].sentences for name in languages]
    corpora = pd.DataFrame({"language": languages, "title": languages, "sentences": sizes, "tuned": False})
    return errors, corpora


@pytest.mark.parametrize(
    ("language", "changes", "published"),
    [
        ("pt", {}, 100 * 4.12 / 13.23),
        ("ocr", {"labelled": 110}, 100 * 4.93 / 9.82),
        ("ocr", {}, None),
        ("pt", {"labelled": 110}, None),
        ("pt", {"cut": 3000}, None),
        ("pt", {"samples": 9}, None),
        ("pt", {"setting": "inductive"}, None),
        ("af", {}, None),
    ],
)
def test_the_papers_numbers_appear_only_under_its_protocol(tmp_path, language, changes, published):
    errors, corpora = tables([language], **changes)
    table = tabulate_relative_gain(errors, corpora)
    assert table.numbers["published_gain"].iloc[-1] == pytest.approx(published or np.nan, nan_ok=True)
    assert (table.sections[0].rows[-1][0] == "He et al. 2013") == bool(published)
    lines = [line for line in draw_relative_gain(errors, corpora).axes[0].lines if line.get_ydata()[0]]
    assert [line.get_ydata()[0] for line in lines] == pytest.approx([published] * bool(published))

    config = {"methods": list(METHODS), "languages": [language], "max_sentences": changes.get("cut")}
    config |= {"corpora": {}, "experiments": {}, "neighbourhood": None}
    planned = Outline.planned(config, [SimpleNamespace(experiment="", **row) for _, row in errors.iterrows()])
    errors.assign(error_seen=1, error_unseen=1, tokens=1, unseen_tokens=1).to_csv(tmp_path / "errors.csv")
    corpora.assign(tokens=1, sha256="0").to_csv(tmp_path / "corpora.csv")
    for outline in (planned, measured_outline(tmp_path)):
        rules = {report.rule for report in reports_of(outline)}
        assert ("figure_1a" in rules) == ("paper_table" in rules) == bool(published)
        assert ("seen_unseen_table" in rules) == (language != "ocr")


def test_the_published_cells_give_the_averages_that_the_paper_prints():
    rows = tabulate_paper_table(*tables(TAGGING)).sections[0].rows
    assert rows[-1][:7] == ["", "paper", "18.36", "18.04", "16.28", "14.42", "11.68"]
    assert len(ERRORS) == 55


@pytest.mark.parametrize(
    ("error", "verdict"), [(8.57, "below"), (8.58, "within"), (9.64, "within"), (9.65, "above")]
)
def test_a_cell_is_marked_against_the_papers_spread(error, verdict):
    # The paper has 9.11 ± 0.53 for J, and 13.23 for the CRF.
    table = tabulate_paper_table(*tables(["pt"], methods={"crf": 13.0, "joint": error}))
    assert table.sections[0].rows[0][6] == f"{error} ± 0.00 {verdict}"
    assert f"{1 + (verdict == 'within')} within" in table.note


def test_a_report_opens_with_both_tables_and_then_the_three_figures(tmp_path):
    errors, corpora = tables(["pt"])
    for folder in "tables", "figures":
        (tmp_path / folder).mkdir()
    errors.assign(error_seen=1, error_unseen=1, tokens=1, unseen_tokens=1).to_csv(
        tmp_path / "tables/errors.csv"
    )
    corpora.assign(tokens=1, sha256="0").to_csv(tmp_path / "tables/corpora.csv")
    for name in "figure_1a", "figure_1b":
        (tmp_path / "figures" / f"{name}.png").write_bytes(b"drawn")
    write_opening(tmp_path, "paper", Path(__file__).parents[3] / "results/published", tmp_path / "page")
    page = (tmp_path / "page").read_text("utf-8")
    assert re.findall("<h2>(.*?)</h2>", page) == [
        "Beside the paper: this run",
        "Beside the paper: the published run handwriting",
        "The paper's Figure 1a: this run",
        "The paper's Figure 1b: this run",
        "The paper's Figure 2: the published run handwriting",
    ]
    assert "8.00 ± 0.00 below" in page and "9.11 ± 0.53" in page


def test_the_table_pairs_our_cells_with_the_papers_and_leaves_other_languages_out():
    table = tabulate_paper_table(*tables(["af", "pt"]))
    assert [row[1:2] + row[4:] for row in table.sections[0].rows] == [
        ["ours", "10.00 ± 0.00 below", "–", "8.00 ± 0.00 below", "5.00 ± 0.00", "20.0%", "50.0%"],
        ["paper", "13.23 ± 0.48", "11.45 ± 0.53", "9.11 ± 0.53", "–", "31.1%", "–"],
    ]
    row = table.numbers.set_index(["language", "method"]).loc["pt", "joint"]
    assert row[["error", "gain", "published_error", "published_spread"]].tolist() == [8, 20, 9.11, 0.53]


def test_figure_1a_marks_each_bar_with_the_papers_value():
    (axes,) = draw_figure_1a(*tables(["en", "af", "de"])).axes
    assert [bar.get_height() for bar in axes.patches] == [10, 10, 10, 8, 8, 8]
    places, values = axes.collections[0].get_offsets().T.tolist()
    assert places == pytest.approx([bar.get_center()[0] for bar in axes.patches])
    assert values == pytest.approx([12.38, 13.49, 12.935, 9.32, 9.31, 9.315])


def test_the_variants_of_j_get_gains_and_comparisons_but_no_rounds():
    errors, corpora = tables(["pt"], methods=METHODS | {"joint_one_round": 9.0, "joint_cv": 7.0})
    row = tabulate_relative_gain(errors, corpora).numbers.iloc[-1]
    assert row[["joint_one_round_gain", "joint_cv_gain", "joint_q_gain"]].tolist() == [10, 30, 50]
    pairs = tabulate_comparisons(errors, corpora).numbers.query("scope == 'average' and method == 'joint_q'")
    assert pairs.set_index("baseline")["gain"].to_dict() == {"crf": 50, "joint": 37.5}
    rounds = errors.assign(round=0, objective=1.0, error_q=np.nan, **dict.fromkeys(TERMS, 1.0))
    (legend,) = draw_convergence(rounds.query("method != 'crf' and sample == 0")).legends
    assert [text.get_text() for text in legend.texts] == ["J", "J (CV)"]


NEIGHBOURS = pd.DataFrame(
    [(0, 0, "a", np.nan, TOP_ROW), (0, 1, "o", 0.5, BLANK), (1, 0, "o", 1, BLANK), (1, 1, "o", 0.9, BLANK)],
    columns=["position", "rank", "letter", "weight", "pixels"],
)
MISREAD = pd.DataFrame(
    [(7, 0, "n", "u", "n", TOP_ROW), (7, 1, "o", "o", "o", BLANK)],
    columns=["word", "position", "letter", "crf", "joint", "pixels"],
)


def red_texts(figure):
    return [text.get_text() for text in figure.axes[0].texts if to_hex(text.get_color()) == WRONG.lower()]


def test_wrong_letters_are_marked_and_pixels_run_in_rows():
    figure = draw_figure_2(NEIGHBOURS)
    assert red_texts(figure) == ["o 0.50"]
    assert (figure.axes[0].images[0].get_array()[..., 0] < 1).sum(axis=1).tolist() == [8] + [0] * 15
    assert red_texts(draw_misread_words(MISREAD)) == ["u"]
    assert "no word" in draw_misread_words(MISREAD[:0]).texts[0].get_text()


def test_letters_are_published_only_as_figures_which_a_redraw_keeps(tmp_path):
    run, published = tmp_path / "runs/handwriting", tmp_path / "published/handwriting"
    (run / "tables").mkdir(parents=True)
    NEIGHBOURS.to_csv(run / "tables/letter_neighbours.csv")
    MISREAD.to_csv(run / "tables/misread_words.csv")
    (run / "tables/timings.csv").write_text("stage,seconds\n")
    redraw_published(run.parent)
    publish(run.glob("*/*"), {}, published)
    redraw_published(published.parent)
    figures = {f"{name}.{suffix}" for name in ("figure_2", "misread_words") for suffix in ("png", "pdf")}
    assert {path.name for path in published.glob("*/*")} == {"timings.csv", *figures}


def test_the_last_bit_of_a_mean_does_not_decide_its_rounding(tmp_path):
    ties = [np.nextafter(14.57085, 0), np.nextafter(14.57085, 100)]
    assert len({number(tie, "{:.4f}") for tie in ties}) == 1
    save_document(lambda: Document([], "", pd.DataFrame({"error": ties})), [tmp_path / "table.csv"])
    assert len(set((tmp_path / "table.csv").read_text().split()[1:])) == 1
