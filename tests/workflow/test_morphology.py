import pandas as pd
import treebank
import yaml
from workflow_runner import ROOT, Workdir, copy_project


def test_the_comparison_runs_on_a_treebank_of_ones_own_and_hides_the_held_out_columns(tmp_path):
    workdir = Workdir(copy_project(tmp_path / "project"), tmp_path)
    (tmp_path / "own.conllu").write_text(treebank.conllu(150, 0))
    own = {"languages": ["own"], "corpora": {"own": {"files": ["own.conllu"]}}, "labelled": 30, "samples": 1}
    workdir.run("all", "publish", config="morphology", **own)

    tables = tmp_path / "results/published/morphology/tables"
    errors = pd.read_csv(tables / "morphology.csv").set_index(["system", "measure"])["error"]
    peers = yaml.safe_load((ROOT / "config/morphology.yaml").read_text())["morphology"]["udpipe"]
    for peer in peers:
        assert errors["prgraph", "feats"] < errors[peer, "feats"] < 50
        assert errors["prgraph", "lemma"] < errors[peer, "lemma"] < 50
    assert errors["prgraph", "words"] < 1 < errors["tokenizer", "words"]
    best = min(errors[peer, "feats"] for peer in peers)
    assert f"{100 - 100 * errors['prgraph', 'feats'] / best:.1f}% |" in (tables / "columns.md").read_text()

    folder = tmp_path / "results/morphology/morphology/own"
    rows = [
        line.split("\t") for line in (folder / "held_out.conllu").read_text().splitlines() if "\t" in line
    ]
    assert {cell for row in rows for cell in row[2:9]} == {"_"}
    held_out, labelled = (
        treebank.running_text((folder / name).read_text()) for name in ("gold.conllu", "0/labelled.conllu")
    )
    parts = [
        set(filter(None, text.splitlines()))
        for text in (held_out, labelled, (folder / "0/raw.txt").read_text())
    ]
    assert [*map(len, parts), len(set().union(*parts))] == [30, 30, 90, 150]


def test_the_parsers_are_compared_on_the_same_new_sentences_at_each_size(tmp_path):
    workdir = Workdir(copy_project(tmp_path / "project"), tmp_path)
    (tmp_path / "own.conllu").write_text(treebank.conllu(50, 0))
    quick = {"tagger": {"iterations": 1}, "parser": {"iterations": 1, "hidden_layer": 10}}
    parsing = {
        "held_out": 20,
        "methods": {"prgraph": {}, "alone": {"raw_text": False}},
        "curve": {"languages": ["own"], "labelled": [3]},
        "udpipe": {"udpipe": quick},
    }
    own = {"languages": ["own"], "corpora": {"own": {"files": ["own.conllu"]}}, "labelled": 10, "samples": 1}
    workdir.run("all", name="trees", methods=[], parsing=parsing, **own)

    results = tmp_path / "results/trees"
    errors = pd.read_csv(results / "tables/parsing.csv").set_index(["measure", "system", "labelled"])["error"]
    las = errors["las"]
    assert set(las.index) == {
        ("alone", 10),
        *((name, size) for name in ("prgraph", "udpipe") for size in (3, 10)),
    }
    assert las["prgraph", 10] < 10 < las["udpipe", 10]
    assert (
        f"| udpipe | {las['udpipe', 10] - las['prgraph', 10]:.2f} |"
        in (results / "tables/trees.md").read_text()
    )
    assert (results / "figures/tree_curve.png").exists()
    assert (results / "parsing/own/gold.conllu").read_text().count("\troot\t") == 20
    assert "root" not in (results / "parsing/own/held_out.conllu").read_text()


def test_a_relative_is_compared_with_its_baselines_at_each_size(tmp_path):
    workdir = Workdir(copy_project(tmp_path / "project"), tmp_path)
    (tmp_path / "own.conllu").write_text(treebank.conllu(40, 0))
    (tmp_path / "cousin.conllu").write_text(treebank.conllu(20, 1).replace("ba", "va"))
    corpora = {name: {"files": [f"{name}.conllu"]} for name in ("own", "cousin")}
    related = {"held_out": 15, "labelled": [0, 11], "relatives": {"own": "cousin"}, "trees": ["own"]}
    workdir.run("all", name="r", methods=[], languages=["own"], corpora=corpora, samples=1, related=related)

    results = tmp_path / "results/r"
    errors = pd.read_csv(results / "tables/related.csv").set_index(["measure", "labelled", "system"])["error"]
    errors = errors.sort_index()
    assert set(errors["upos", 0].index) == {"related", "no_graph", "pooled", "as_it_is"}
    assert set(errors["las", 11].index) == {"related", "pooled", "alone"}
    assert errors["las", 0, "related"] < 10
    assert (
        f"| related | {errors['ufeats', 0, 'related']:.1f} |" in (results / "tables/related.md").read_text()
    )
    assert (results / "figures/related.png").exists()
