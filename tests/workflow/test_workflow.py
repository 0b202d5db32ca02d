"""The workflow, as a user runs it. Most tests start from a copy of one finished toy run."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager

import pandas as pd
import pytest
import yaml
from workflow_runner import ROOT, Workdir, copy_project, flat, tag_names, write_conllu

from prgraph import Tagger
from prgraph.base.errors import InputError
from prgraph.data.corpus import Corpus
from prgraph.learning.regularizers import TagProportions
from prgraph.study.datasets.catalogue import dataset
from prgraph.study.datasets.gold import read_gold
from prgraph.study.datasets.toy import generate
from prgraph.study.fits import read_model
from prgraph.study.plan import Plan

ERRORS = "results/toy/tables/errors.csv"
FIT = "toy/transductive/20-0"
JOINT = f"results/toy/fits/{FIT}/joint.tags"
PAPER_METHODS = ["gp", "gp_crf", "crf", "joint"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return copy_project(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="module")
def finished(project, tmp_path_factory):
    workdir = Workdir(project, tmp_path_factory.mktemp("finished"))
    workdir.run()
    return workdir


@pytest.fixture
def toy(finished, tmp_path):
    return finished.copy(tmp_path)


@pytest.fixture
def empty(project, tmp_path):
    return Workdir(project, tmp_path)


def plan_of(config, **changes):
    """What the Snakefile plans from a config of the project, without the cost of starting Snakemake."""
    keys = yaml.safe_load((ROOT / "workflow/schemas/config.schema.yaml").read_text())["properties"]
    defaults = {name: key["default"] for name, key in keys.items() if "default" in key}
    return Plan(defaults | yaml.safe_load((ROOT / f"config/{config}.yaml").read_text()) | changes)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


# End to end


def test_toy_run_writes_its_tables_and_figures(finished):
    results = finished.path / "results/toy"
    errors = pd.read_csv(results / "tables/errors.csv")
    assert list(errors.columns[:6]) == ["language", "method", "labelled", "sample", "setting", "error"]
    assert list(errors[["language", "method", "sample"]].itertuples(index=False, name=None)) == [
        (language, method, sample)
        for language in ("toy", "toy2")
        for method in PAPER_METHODS
        for sample in (0, 1)
    ]
    means = errors.pivot_table("error", "language", "method")
    assert (means["joint"] < means["crf"]).all()
    gains = pd.read_csv(results / "tables/relative_gain.csv", index_col="language")["gain"]
    assert gains["average"] == pytest.approx((100 - 100 * means["joint"] / means["crf"]).mean(), abs=0.01)
    for figure in ("errors", "relative_gain", "convergence"):
        assert (results / f"figures/{figure}.png").read_bytes().startswith(b"\x89PNG")
        assert (results / f"figures/{figure}.pdf").read_bytes().startswith(b"%PDF")
    assert len(pd.read_csv(results / "tables/timings.csv")) == len(errors) + 2


def test_own_corpus_with_a_variant_its_own_regulariser_and_an_experiment(empty):
    write_conllu(empty.path / "own.conllu", generate(7, 60))
    (empty.path / "share.txt").write_text("0.9")
    (empty.path / "mine.py").write_text(
        "from prgraph.learning.regularizers import TagProportions\n"
        "def nouns(corpus, file):\n"
        "    return TagProportions(corpus, {'NOUN': float(open(file).read())})\n"
    )
    penalty = {"path": "mine:nouns", "weight": 5, "options": {"file": "share.txt"}}
    config = {
        "name": "own",
        "languages": ["own"],
        "corpora": {"own": {"files": ["own.conllu"]}},
        "labelled": 10,
        "samples": 1,
        "methods": ["nouns"],
        "parameters": {"nouns": {"method": "joint", "max_iter": 2, "regularizers": [penalty]}},
        "experiments": {"size": {"methods": ["crf"], "vary": {"labelled": [20]}}},
    }
    target, results = "results/own/tables/errors.csv", empty.path / "results/own"
    empty.run(target, config=None, **config)

    assert list(pd.read_csv(empty.path / target)["method"]) == ["nouns"]
    assert list(pd.read_csv(results / "tables/experiments.csv")["labelled"]) == [10, 20]
    sample = Corpus.load(results / "samples/own/transductive/10-0.npz")
    nouns = [lambda corpus: 5 * TagProportions(corpus, {"NOUN": 0.9})]
    tagger = Tagger("joint", max_iter=2, regularizers=nouns).fit(sample.sentences(), sample.tag_names())
    assert tag_names(results / "fits/own/transductive/10-0/nouns.tags") == flat(tagger.transduction_)

    for name in "mine.py", "share.txt":
        with edited(empty.path / name):
            assert empty.planned(target, config=None, **config) == {"joint": 1, "score": 1, "aggregate": 1}


def test_own_corpus_in_any_format_with_a_title_a_test_file_a_lexicon_and_vectors(empty):
    sentences = generate(7, 50)
    for name, part in ("train.txt", sentences[:40]), ("test.txt", sentences[40:]):
        rows = ("".join(f"{tag}\t{word}\n" for word, tag in pairs) for pairs in part)
        (empty.path / name).write_text("\n".join(rows))
    listed = sentences[40][0][0]
    (empty.path / "words.txt").write_text(f"{listed},NEW\n")
    (empty.path / "own.vec").write_text(f"{listed} 1 0\n{sentences[0][1][0]}s 0 1\n")
    entry = {"files": ["train.txt"], "test": ["test.txt"], "title": "Our own", "format": "tsv"}
    entry |= {"token_column": 2, "tag_column": 1, "lexicon": "words.txt", "vectors": "own.vec"}
    config = {"name": "own", "languages": ["own"], "corpora": {"own": entry}, "labelled": 5, "samples": 1}
    config |= {"methods": ["crf"], "settings": ["inductive"]}
    table, results = "results/own/tables/relative_gain.md", empty.path / "results/own"
    empty.run(table, config=None, **config)

    assert "Our own" in (empty.path / table).read_text()
    assert list(pd.read_csv(results / "tables/errors.csv")["tokens"]) == [len(flat(sentences[40:]))]
    assert tag_names(results / "fits/own/inductive/5-0/crf.tags", "held_out")[0] == "NEW"
    assert "pretrained" in read_model(results / "fits/own/inductive/5-0/crf.model").emission
    with edited(empty.path / "words.txt"):
        assert "crf" in empty.planned(table, config=None, **config)


def test_an_experiment_with_none_of_the_chosen_languages_is_skipped(empty):
    experiments = {"sensitivity": {"methods": ["crf"], "languages": ["toy2"], "vary": {"sigma": [1]}}}
    for language, expected in ("toy2", True), ("toy", False):
        rules = empty.planned(languages=[language], experiments=experiments)
        assert ("sensitivity_figure" in rules) == ("experiment_table" in rules) == expected


# What reruns


@contextmanager
def edited(path):
    original, times = path.read_bytes(), path.stat()
    path.write_bytes(original + b"\n# An edit.\n")
    try:
        yield
    finally:
        path.write_bytes(original)
        os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))


def test_finished_run_has_nothing_to_do(finished):
    assert finished.planned() == {}


@pytest.mark.parametrize(
    ("changes", "jobs"),
    [
        ({"parameters": {"joint": {"graph_strength": 0.5}}}, {"joint": 4, "score": 2}),
        (
            {"parameters": {"all": {"n_neighbors": 9}}},
            {"graph": 2, "gp": 4, "gp_crf": 4, "joint": 4, "score": 2},
        ),
        ({"samples": 3}, {"sample": 2, "score": 2} | dict.fromkeys(PAPER_METHODS, 2)),
        (
            {"languages": ["toy", "toy2", "el"], "methods": ["crf"], "samples": 3},
            {"obtain": 1, "preprocess": 1, "sample": 5, "crf": 5, "score": 3},
        ),
    ],
    ids=["graph_strength", "n_neighbors", "samples", "languages"],
)
def test_setting_reruns_only_what_depends_on_it(toy, changes, jobs):
    assert toy.planned(ERRORS, **changes) == jobs | {"aggregate": 1}


@pytest.mark.parametrize(
    ("module", "jobs"),
    [
        ("learning/em.py", {"joint": 4, "score": 2, "aggregate": 1}),
        ("graph/build.py", {"graph": 2, "gp": 4, "gp_crf": 4, "joint": 4, "score": 2, "aggregate": 1}),
        ("study/report/figures/bars.py", {}),
    ],
)
def test_library_edit_reruns_only_what_depends_on_it(toy, module, jobs):
    with edited(toy.project / "src/prgraph" / module):
        assert toy.planned(ERRORS, "results/toy/figures/errors.png") == jobs | {"errors_figure": 1}


# Configs


def test_paper_config_plans_the_whole_grid(empty):
    jobs = empty.planned(config="paper")
    # The experiments add 6, 30 and 18 fits. `joint_one_round` and `joint_cv` need none of their own.
    expected = {"obtain": 10, "graph": 26, "gp": 100, "gp_crf": 100, "crf": 136, "joint": 154}
    assert jobs.items() >= expected.items()


def test_default_config_is_read_only_when_no_other_is_given(empty):
    assert "results/quick/tables/errors.csv" in empty.run("--dry-run", config=None)
    # These samples would not fit under the default run's cap on sentences.
    jobs = empty.planned(config=None, name="mine", languages=["es"], labelled=8000, methods=["crf"])
    assert jobs["crf"] == 2


def test_the_workflow_extra_pins_the_release_of_snakemake_and_another_is_refused(tmp_path):
    snakefile = (ROOT / "Snakefile").read_text()
    release = re.search(r'SNAKEMAKE_RELEASE = "(.*)"', snakefile)[1]
    assert f'"snakemake=={release}.*"' in (ROOT / "pyproject.toml").read_text()
    (tmp_path / "Snakefile").write_text(snakefile.replace(f'"{release}"', '"8.0"'))
    assert f"needs Snakemake 8.0, not {release}" in Workdir(tmp_path, tmp_path).run(config=None, fails=True)


# Bad input


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"parameters": {"crf": {"graph_strength": 1}}}, "parameters.crf: this method has no `graph_s"),
        ({"neighbourhood": {"language": "xx"}}, "unknown language 'xx'"),
        ({"labelled": 200}, "toy has 300 training sentences, too few.*lower `labelled`"),
        ({"languages": ["own"], "corpora": {"own": {"files": ["a.conllu"]}}}, "no file a.conllu; correct"),
    ],
    ids=["parameter", "neighbourhood", "labelled", "file"],
)
def test_bad_config_has_no_plan(changes, message):
    with pytest.raises(InputError, match=message):
        plan_of("toy", **changes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"lanugages": ["toy"]}, "'lanugages' was unexpected.*docs/workflow.md"),
        ({"languages": ["toy", "xx"]}, "unknown language 'xx'; choose from en,"),
    ],
    ids=["schema", "plan"],
)
def test_bad_config_is_refused_before_any_job(empty, changes, message):
    output = empty.run(fails=True, **changes)
    assert len(re.findall(message, output)) == 1, output
    assert "Traceback" not in output
    assert not (empty.path / "results").exists()


def write_wrong_greek(folder):
    folder.mkdir(parents=True)
    for name in dataset("el").files:
        (folder / name).write_text("1\tword\t_\tNOUN" + "\t_" * 6 + "\n\n")


@pytest.mark.parametrize(
    ("mirrored", "message"),
    [(False, r"not on this machine.*\(no network\).*mirror"), (True, "wrong SHA-256 checksum.*replace")],
    ids=["missing", "checksum"],
)
def test_bad_corpus_stops_the_run_before_any_other_rule(empty, mirrored, message):
    if mirrored:
        write_wrong_greek(empty.path / "mirror" / dataset("el").origin.folder)
    output = empty.run(fails=True, languages=["toy", "el"], mirror="mirror")
    (line,) = re.findall("^error: .*", output, re.MULTILINE)
    assert re.search(f"Greek corpus.*{message}", line)
    results = empty.path / "results/toy"
    assert {path.name for path in results.iterdir()} <= {"raw", "logs"}
    assert {path.name for path in results.glob("raw/*")} <= {"toy"}


# Faults


@pytest.mark.parametrize("victim", ["job", "snakemake"])
def test_killed_fit_resumes_from_its_checkpoint(toy, finished, victim):
    for path in (JOINT, "results/toy/scores/toy.npz", ERRORS):
        (toy.path / path).unlink()
    toy.run(ERRORS, kill=victim, fails=True)
    assert not (toy.path / JOINT).exists()

    if victim == "snakemake":
        toy.run("--unlock")
        toy.run(ERRORS, "--rerun-incomplete")
    else:
        toy.run(ERRORS)
    log = (toy.path / f"results/toy/logs/fit/{FIT}/joint.log").read_text()
    assert "resuming after round 1" in log
    assert "round 1," not in log
    for path in (JOINT, ERRORS, "results/toy/tables/convergence.csv"):
        assert (toy.path / path).read_bytes() == (finished.path / path).read_bytes()
    assert not list(toy.path.rglob("*.checkpoints"))


def test_truncated_file_is_named_and_made_again(toy, finished):
    damaged = f"results/toy/fits/{FIT}/crf.model"
    os.truncate(toy.path / damaged, 1000)
    assert f"error: {damaged}: the file is damaged; delete it and run again" in toy.run(ERRORS, fails=True)
    (toy.path / damaged).unlink()
    toy.run("--until", "aggregate")
    for path in (damaged, ERRORS):
        assert (toy.path / path).read_bytes() == (finished.path / path).read_bytes()


def test_tables_are_not_trusted_once_a_fit_behind_them_is_lost(toy):
    (toy.path / JOINT).unlink()
    jobs = toy.planned()
    assert (jobs["joint"], jobs["score"], jobs["aggregate"]) == (1, 1, 1)
    assert "crf" not in jobs


def test_raw_corpus_that_changed_is_named(tmp_path):
    write_wrong_greek(tmp_path / "el")
    with pytest.raises(InputError, match="el: the Greek corpus is damaged; delete it"):
        read_gold("el", str(tmp_path / "el"), None, None)


# Publishing


def test_publish_verify_and_redraw(toy):
    published = toy.path / "results/published/toy"
    assert "nothing is published under the name 'toy'" in toy.run("verify", fails=True)

    toy.run("publish")
    for folder in ("tables", "figures"):
        assert contents(published / folder) == contents(toy.path / "results/toy" / folder)
    provenance = json.loads((published / "provenance.json").read_text())
    assert set(provenance["corpus_sha256"]) == {"toy", "toy2"}
    toy.run("verify")

    before, errors = contents(published), pd.read_csv(published / "tables/errors.csv")
    errors.loc[0, "error"] += 1
    errors.to_csv(published / "tables/errors.csv", index=False)
    assert re.search("^error: .*0.5", toy.run("verify", fails=True), re.MULTILINE)

    shutil.copy(toy.path / ERRORS, published / "tables")
    shutil.rmtree(toy.path / "results/toy")
    shutil.rmtree(published / "figures")
    (published / "tables/relative_gain.md").unlink()
    toy.run("figures", config=None)
    assert contents(published) == before


def test_report_holds_the_captions(toy):
    toy.run("--report", "report.html")
    assert "Tagging error per language from 20 labelled" in (toy.path / "report.html").read_text()


# Clusters. tests/slurm.sh runs the profiles on a real scheduler.


def test_profiles_share_their_settings():
    slurm, generic = (
        yaml.safe_load((ROOT / "workflow/profiles" / name / "config.yaml").read_text())
        for name in ("slurm", "generic")
    )
    differing = {key for key in slurm | generic if slurm.get(key) != generic.get(key)}
    assert all(key.startswith(("executor", "slurm-", "cluster-generic-")) for key in differing)


@pytest.mark.parametrize(
    ("programs", "reply", "status"),
    [
        ("squeue", "PENDING", "running"),
        ("squeue", "TIMEOUT", "failed"),
        ("squeue", "slurm_load_jobs error: Invalid job id specified", "success"),
        ("squeue", "slurm_load_jobs error: Unable to contact slurm controller", "running"),
        ("bjobs", "RUN", "running"),
        ("bjobs", "EXIT  ", "failed"),
        ("qconf qstat", "job_number: 7", "running"),
        ("qconf qstat", "Following jobs do not exist: 7", "success"),
        ("qstat", "job_state = Q", "running"),
        ("qstat", "qstat: 7 Job has finished, use -x or -H", "success"),
    ],
)
def test_status_command(tmp_path, programs, reply, status):
    for name in programs.split():
        (tmp_path / name).write_text(f"#!/bin/sh\necho '{reply}' >&2\n")
        (tmp_path / name).chmod(0o755)
    command = [shutil.which("bash"), ROOT / "workflow/profiles/generic/status.sh", "7"]
    assert subprocess.check_output(command, env={"PATH": str(tmp_path)}, text=True) == status + "\n"
