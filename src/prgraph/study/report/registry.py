"""Every derived table and figure.

A report is a function in `tables/` or `figures/`, named `tabulate_NAME` or `draw_NAME`, and a line in
`REPORTS`. Its parameters name the measured tables that it needs. Its docstring is its caption, in
reStructuredText with config keys in braces. The Snakefile imports this, so they are read and not imported.
"""

import ast
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from prgraph.base.errors import InputError
from prgraph.study.datasets.catalogue import DATASETS
from prgraph.study.report.paper import paper_languages
from prgraph.study.report.schema import HANDWRITING, LABEL_EFFICIENCY, MEASURED, Config

EXPERIMENT = "{experiment}"
"""As a name: one report for each experiment, whose function is given the experiment's name last."""
_FUNCTIONS = {
    node.name: (f"{__package__}.{path.parent.name}.{path.stem}:{node.name}", node)
    for path in Path(__file__).parent.glob("*/[a-z]*.py")
    for node in ast.parse(path.read_bytes()).body
    if isinstance(node, ast.FunctionDef)
}


class Outline(NamedTuple):
    """What a run holds, as far as that decides its reports. A plan and a published folder give the same."""

    tables: Sequence[str]
    """The measured ones."""
    experiments: Sequence[str] = ()
    languages: Sequence[str] = ()
    """Those of errors.csv."""
    paper_languages: Sequence[str] = ()

    @classmethod
    def planned(cls, config: Config, runs: Iterable[Any]) -> "Outline":
        grid = [run for run in runs if not run.experiment]
        languages = list(dict.fromkeys(run.language for run in grid))
        whole = {name: DATASETS[name].sentences for name in languages if name not in config["corpora"]}
        sentences = {name: min(size, config["max_sentences"] or size) for name, size in whole.items()}
        tables = [name for name in MEASURED if MEASURED[name].when(config)]
        return cls(tables, list(config["experiments"]), languages, paper_languages(grid, sentences))


Condition = Callable[[Outline], object]


class Kind(NamedTuple):
    name: str
    verb: str
    save: str
    shown: str
    """The file that `snakemake --report` holds."""
    formats: tuple[str, ...]


TABLE = Kind("table", "tabulate", _FUNCTIONS["save_document"][0], "report/{}.html", ("md",))
FIGURE = Kind("figure", "draw", _FUNCTIONS["save_figure"][0], "figures/{}.png", ("png", "pdf"))


class Report(NamedTuple):
    kind: Kind
    name: str
    title: str
    function: str
    needs: list[str]
    caption: str
    formats: tuple[str, ...]
    when: Condition
    arguments: tuple[str, ...] = ()

    @property
    def rule(self) -> str:
        name = self.name.strip("{}")
        return name if self.kind.name in name.split("_") else f"{name}_{self.kind.name}"

    @property
    def files(self) -> list[str]:
        """Those that are published, within the run's folder."""
        return [f"{self.kind.name}s/{self.name}.{suffix}" for suffix in self.formats]

    @property
    def shown(self) -> str:
        return self.kind.shown.format(self.name)


def _report(kind: Kind, name: str, title: str, *formats: str, when: Condition = lambda run: True) -> Report:
    """`formats` come beside the kind's own. `when` says whether a run that has the tables gets the report."""
    function, definition = _FUNCTIONS[f"{kind.verb}_{name.strip('{}')}"]
    needs = [each.arg for each in definition.args.args if each.arg in MEASURED]
    caption = " ".join(str(ast.get_docstring(definition)).split())
    return Report(kind, name, title, function, needs, caption, (*formats, *kind.formats), when)


def _varies_crfsuite(run: Outline) -> bool:
    return any(name.startswith(LABEL_EFFICIENCY) for name in run.experiments)


def _curves(name: str, title: str, *experiments: str) -> Report:
    """A figure of error against each parameter that these experiments vary."""
    figure = _report(FIGURE, "curves", title, when=lambda run: set(experiments) & set(run.experiments))
    return figure._replace(name=name, arguments=experiments)


REPORTS = (
    _report(TABLE, "relative_gain", "Errors and relative gain", "csv", "tex"),
    _report(TABLE, "comparisons", "Paired comparisons", "csv"),
    _report(TABLE, "seen_unseen", "Seen and unseen words", when=lambda run: {*run.languages} - {HANDWRITING}),
    _report(TABLE, "confusions", "Confusions per tag"),
    _report(TABLE, "sentences_to_match", "Sentences that CRFsuite needs", "csv", when=_varies_crfsuite),
    _report(TABLE, EXPERIMENT, "Experiment: {experiment}"),
    _report(TABLE, "paper_table", "Beside the paper", "csv", "tex", when=lambda run: run.paper_languages),
    _report(TABLE, "choosing", "What chosen answers are worth"),
    _report(TABLE, "columns", "Features, lemmas and words"),
    _report(TABLE, "cuts", "Tokens and sentences"),
    _report(TABLE, "trees", "Dependency trees"),
    _report(TABLE, "related", "A related language's treebank"),
    _report(FIGURE, "errors", "Error per language"),
    _report(FIGURE, "relative_gain", "Relative gain"),
    _report(FIGURE, "convergence", "Convergence"),
    _curves("learning_curve", "Learning curves", "learning_curve", "unlabelled_text"),
    _curves("sensitivity", "Sensitivity", "sensitivity"),
    _report(FIGURE, "neighbourhood", "Neighbourhood of a word"),
    _report(FIGURE, "label_efficiency", "Label efficiency", when=_varies_crfsuite),
    _report(FIGURE, "figure_1a", "The paper's Figure 1a", when=lambda run: run.paper_languages),
    _curves("figure_1b", "The paper's Figure 1b", "portuguese_sizes"),
    _report(FIGURE, "figure_2", "The paper's Figure 2"),
    _report(FIGURE, "misread_words", "Words that only J reads"),
    _report(FIGURE, "choosing", "Choosing what to label"),
    _report(FIGURE, "tree_curve", "The parser's learning curve"),
    _report(FIGURE, "related", "A related language's treebank"),
)


def reports_of(run: Outline) -> list[Report]:
    """The reports that a run gets, with one table for each of its experiments."""
    reports = []
    for report in REPORTS:
        if report.kind == TABLE and report.name in run.experiments:
            raise InputError(f"the experiment '{report.name}' has the name of a built-in table; rename it")
        if set(report.needs) <= set(run.tables) and report.when(run):
            each_experiment = [report._replace(name=name, arguments=(name,)) for name in run.experiments]
            reports += each_experiment if report.name == EXPERIMENT else [report]
    return reports
