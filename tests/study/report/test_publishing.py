"""Reading, drawing, publishing and verifying a small run with awkward names."""

import json
import os
import shutil
import subprocess

import matplotlib
import pytest

from prgraph.base.errors import InputError, PrgraphError
from prgraph.study.report.figures.bars import draw_errors, draw_relative_gain
from prgraph.study.report.figures.style import save_figure
from prgraph.study.report.provenance import describe_run
from prgraph.study.report.publication import publish, redraw_published
from prgraph.study.report.registry import Outline, reports_of
from prgraph.study.report.rendering import read_table
from prgraph.study.report.verification import verify

RUN = "language,method,labelled,sample,setting,error"
# The title and trigram would fail to draw if matplotlib read them as formulas.
TABLES = {
    "errors": rf"""{RUN},error_seen,error_unseen,tokens,unseen_tokens
nan,crf,100,0,transductive,10,5,20,90,30
nan,joint,100,0,transductive,8,4,16,90,30
NA,crf,100,0,transductive,0,0,,90,0
NA,joint,100,0,transductive,0,0,,90,0""",
    "corpora": r"""language,title,sentences,tokens,tuned,sha256
nan,$\broken{$,200,900,True,0123
NA,NA,200,900,False,4567""",
    "confusions": """language,method,setting,gold,predicted,count
nan,crf,transductive,NA,null,3""",
    "convergence": """\
language,method,sample,setting,round,objective,likelihood,prior,divergence,penalty,error,error_q
nan,joint,0,transductive,0,10,1,1,0,8,10,10""",
    "timings": """stage,seconds
graph,10.25
fit,30.5""",
    "experiments": f"""experiment,parameter,value,{RUN}
sensitivity,default,,nan,joint,100,0,transductive,8
sensitivity,graph_strength,0,nan,joint,100,0,transductive,10
sensitivity,graph_strength,0.1,nan,joint,100,0,transductive,9
unlabelled_text,sentences,150,nan,joint,100,0,transductive,9
label_efficiency_small,labelled,150,nan,crfsuite,150,0,transductive,9""",
    "neighbourhood_vertices": r"""vertex,trigram,method,tag,probability
0,$ \run{ $,crf,NA,1
0,$ \run{ $,joint,NA,1""",
    "neighbourhood_edges": "source,target,weight",
}


def write_run(folder, names=TABLES):
    (folder / "tables").mkdir(parents=True)
    for name in names:
        (folder / "tables" / f"{name}.csv").write_text(TABLES[name] + "\n")
    return folder


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def run(tmp_path):
    return write_run(tmp_path / "run")


def test_names_that_pandas_takes_for_missing_stay_text(run):
    assert read_table(run / "tables/errors.csv")["language"].tolist() == ["nan", "nan", "NA", "NA"]
    assert read_table(run / "tables/corpora.csv")["sha256"].tolist() == ["0123", "4567"]


@pytest.mark.parametrize("length", [0, 20, 110, 120])
def test_a_truncated_table_is_named(run, length):
    path = run / "tables/errors.csv"
    path.write_text(TABLES["errors"][:length])
    with pytest.raises(InputError, match="errors.csv is damaged"):
        read_table(path)


def test_bars_have_the_heights_of_the_table(run):
    tables = [read_table(run / f"tables/{name}.csv") for name in ("errors", "corpora")]
    assert [bar.get_height() for bar in draw_errors(*tables).axes[0].patches] == [10, 0, 5, 8, 0, 4]
    gains = [bar.get_height() for bar in draw_relative_gain(*tables).axes[0].patches]
    assert gains == pytest.approx([20, float("nan"), 20], nan_ok=True)


def test_figures_depend_on_neither_the_date_nor_the_users_style(run, monkeypatch):
    tables = [read_table(run / f"tables/{name}.csv") for name in ("errors", "corpora")]
    save_figure(lambda: draw_errors(*tables), [run / "a.png", run / "a.pdf"])
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    with matplotlib.rc_context({"font.family": "serif", "savefig.facecolor": "red"}):
        save_figure(lambda: draw_errors(*tables), [run / "b.pdf", run / "b.png"])
    for suffix in ("png", "pdf"):
        assert (run / f"a.{suffix}").read_bytes() == (run / f"b.{suffix}").read_bytes()


def test_redrawing_gives_the_files_that_the_workflow_lists(run):
    config = {
        "experiments": dict.fromkeys(["sensitivity", "unlabelled_text", "label_efficiency_small"]),
        "neighbourhood": {"language": "nan", "word": "run"},
    }
    first = next(read_table(run / "tables/errors.csv").assign(experiment="").itertuples())
    planned = Outline.planned(
        config | {"methods": ["crf"], "languages": ["nan"], "corpora": ["nan"]}, [first]
    )
    listed = [file for report in reports_of(planned) for file in report.files]
    assert redraw_published(run.parent) == ["run"]
    assert set(contents(run)) == {*listed, *(f"tables/{name}.csv" for name in planned.tables)}
    assert {"figures/label_efficiency.pdf", "figures/neighbourhood.png", "tables/sensitivity.md"} < {*listed}


def test_a_run_without_errors_gets_the_reports_of_its_own_tables(tmp_path):
    run = write_run(tmp_path / "run", ["confusions"])
    redraw_published(tmp_path)
    assert set(contents(run)) == {"tables/confusions.csv", "tables/confusions.md"}
    record = describe_run(run, {}, run)
    assert (record["corpus_sha256"], record["wall_time"]) == ({}, None)


def test_an_experiment_may_not_take_a_tables_name():
    with pytest.raises(InputError, match="'comparisons' has the name of a built-in table"):
        reports_of(Outline(["experiments", "corpora"], ["comparisons"]))


def test_a_run_without_crf_or_joint_is_drawn(tmp_path):
    run = write_run(tmp_path / "run", ["errors", "corpora", "confusions", "convergence"])
    edit(run / "tables/errors.csv", ",crf,", ",gp,")
    edit(run / "tables/errors.csv", ",joint,", ",_mine,")
    (run / "tables/convergence.csv").write_text(TABLES["convergence"].splitlines()[0] + "\n")
    redraw_published(tmp_path)
    assert "| Average | 5.0 | 4.0 |\n" in (run / "tables/relative_gain.md").read_text(encoding="utf-8")


def test_a_failed_redraw_changes_nothing(tmp_path):
    write_run(tmp_path / "a", ["errors", "corpora", "confusions", "convergence"])
    write_run(tmp_path / "b", ["errors"])
    (tmp_path / "a/tables/relative_gain.md").write_text("committed")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="corpora.csv is missing"):
        redraw_published(tmp_path)
    assert contents(tmp_path) == before


def test_publishing_replaces_an_earlier_run(run, tmp_path):
    published = write_run(tmp_path / "published")
    edit(run / "tables/errors.csv", "transductive", "inductive")
    publish([run / "tables/errors.csv", run / "report/confusions.html"], {"commit": None}, published)
    files = contents(published)
    assert json.loads(files.pop("provenance.json")) == {"commit": None}
    assert files == {"tables/errors.csv": (run / "tables/errors.csv").read_bytes()}


def test_provenance_outside_a_checkout(run):
    for path in run.rglob("*.csv"):
        os.utime(path, (0, 1090 if path.stem == "timings" else 1000))
    config = {"mirror": "../data", "corpora": {"a": {"path": "/data/a", "files": ["~/b", "data/c"]}}, "n": 1}
    record = describe_run(run, config, run)
    assert (record["commit"], record["dirty"]) == (None, None)
    assert record["config"] == {"corpora": {"a": {"files": ["data/c"]}}, "n": 1}
    assert record["corpus_sha256"] == {"nan": "0123", "NA": "4567"}
    assert [record["wall_time"][f"{kind}_seconds"] for kind in ("job", "elapsed")] == [41, 90]


@pytest.mark.skipif(shutil.which("git") is None, reason="needs git")
def test_edited_code_is_dirty_and_new_results_are_not(tmp_path):
    def git(*arguments):
        options = ["-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
        return subprocess.check_output(["git", *options, *arguments], cwd=tmp_path, text=True).strip()

    (tmp_path / "Snakefile").write_text("")
    git("init", "-q")
    git("add", "Snakefile")
    git("commit", "-qm", "Start")
    run = write_run(tmp_path / "results/published/run")
    record = describe_run(run, {}, tmp_path)
    assert (record["commit"], record["dirty"]) == (git("rev-parse", "HEAD"), False)
    assert describe_run(run, {}, run)["commit"] is None
    (tmp_path / "Snakefile").write_text("# edited")
    assert describe_run(run, {}, tmp_path)["dirty"] is True


def test_part_of_a_run_verifies_up_to_the_tolerance(run, tmp_path):
    fresh = run / "tables/errors.csv"
    fresh.write_text("".join(TABLES["errors"].splitlines(keepends=True)[:3]))
    edit(fresh, "transductive,8,", "transductive,8.3,")
    summary = verify([fresh], write_run(tmp_path / "published"), 0.3)
    assert "All 2 runs" in summary and "0.300" in summary


@pytest.mark.parametrize(
    ("name", "old", "new", "message", "last_row"),
    [
        ("errors", "transductive,8,", "transductive,7.4,", "1 differ", "7.400 8.000 -0.600"),
        ("errors", "NA,joint,100,0", "NA,joint,100,1", "1 are not in it", "1 transductive 0.000 none none"),
        ("errors", ",100,", ",50,", "4 are not in it", "NA joint 50 0 transductive 0.000 none none"),
        ("experiments", "transductive,10", "transductive,11", "1 differ", "11.000 10.000 1.000"),
    ],
)
def test_verification_fails_with_the_rows_at_fault(run, tmp_path, name, old, new, message, last_row):
    fresh = run / f"tables/{name}.csv"
    edit(fresh, old, new)
    with pytest.raises(PrgraphError, match=message) as failure:
        verify([fresh], write_run(tmp_path / "published"), 0.5)
    assert " ".join(str(failure.value).split()).endswith(last_row)
