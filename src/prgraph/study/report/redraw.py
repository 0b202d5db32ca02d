"""Derive every table and figure of a published run again, from its measured tables alone."""

import shutil
import tempfile
from pathlib import Path

from prgraph.errors import InputError
from prgraph.storage import StrPath, atomic_path
from prgraph.study.report.figures.bars import draw_errors, draw_relative_gain
from prgraph.study.report.figures.convergence import draw_convergence
from prgraph.study.report.figures.curves import draw_learning_curve, draw_sensitivity
from prgraph.study.report.figures.label_efficiency import draw_label_efficiency
from prgraph.study.report.figures.neighbourhood import draw_neighbourhood
from prgraph.study.report.figures.style import save_figure
from prgraph.study.report.label_efficiency import EXPERIMENT_PREFIX
from prgraph.study.report.measurements import read_table
from prgraph.study.report.tables.comparisons import tabulate_comparisons
from prgraph.study.report.tables.confusions import tabulate_confusions
from prgraph.study.report.tables.experiment import tabulate_experiment
from prgraph.study.report.tables.formats import save_document
from prgraph.study.report.tables.relative_gain import tabulate_relative_gain
from prgraph.study.report.tables.seen_unseen import tabulate_seen_unseen
from prgraph.study.report.tables.sentences_to_match import tabulate_sentences_to_match


def redraw_published(published: StrPath) -> list[str]:
    """Redraw each run under `published` and return their names. Nothing is replaced until all is drawn."""
    runs = sorted(tables.parent for tables in Path(published).glob("*/tables"))
    if not runs:
        raise InputError(f"{published} holds no run; publish one with `snakemake publish`")
    with tempfile.TemporaryDirectory() as scratch:
        for run in runs:
            derive_all(run / "tables", Path(scratch, run.name))
        for drawn in Path(scratch).glob("*/*/*"):
            target = Path(published) / drawn.relative_to(scratch)
            target.parent.mkdir(exist_ok=True)
            with atomic_path(target) as temporary:
                shutil.copyfile(drawn, temporary)
    return [run.name for run in runs]


def derive_all(measured: Path, folder: Path) -> None:
    """Write into `folder` the tables and figures that the workflow derives from the tables in `measured`."""
    errors, corpora = read_table(measured / "errors.csv"), read_table(measured / "corpora.csv")
    documents = [
        ("relative_gain", "csv md tex", tabulate_relative_gain(errors, corpora)),
        ("comparisons", "csv md", tabulate_comparisons(errors, corpora)),
        ("seen_unseen", "md", tabulate_seen_unseen(errors, corpora)),
        ("confusions", "md", tabulate_confusions(read_table(measured / "confusions.csv"))),
    ]
    figures = {
        "errors": draw_errors(errors, corpora),
        "relative_gain": draw_relative_gain(errors, corpora),
        "convergence": draw_convergence(read_table(measured / "convergence.csv")),
    }
    if (measured / "experiments.csv").exists():
        experiments = read_table(measured / "experiments.csv")
        names = set(experiments["experiment"])
        documents += [(name, "md", tabulate_experiment(experiments, corpora, name)) for name in names]
        if names & {"learning_curve", "unlabelled_text"}:
            figures["learning_curve"] = draw_learning_curve(experiments)
        if "sensitivity" in names:
            figures["sensitivity"] = draw_sensitivity(experiments)
        if any(name.startswith(EXPERIMENT_PREFIX) for name in names):
            figures["label_efficiency"] = draw_label_efficiency(errors, experiments, corpora)
            matches = tabulate_sentences_to_match(errors, experiments, corpora)
            documents.append(("sentences_to_match", "csv md", matches))
    if (vertices := measured / "neighbourhood_vertices.csv").exists():
        edges = read_table(measured / "neighbourhood_edges.csv")
        figures["neighbourhood"] = draw_neighbourhood(read_table(vertices), edges)

    for part in ("tables", "figures"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for name, suffixes, document in documents:
        save_document(document, [folder / "tables" / f"{name}.{suffix}" for suffix in suffixes.split()])
    for name, figure in figures.items():
        save_figure(figure, [folder / "figures" / f"{name}.{suffix}" for suffix in ("png", "pdf")])
