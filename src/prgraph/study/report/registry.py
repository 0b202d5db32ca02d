"""Every derived table and figure. The Snakefile imports this, so functions are named and not imported."""

from collections.abc import Callable
from typing import NamedTuple

from prgraph.base.errors import InputError
from prgraph.study.report.outline import Outline
from prgraph.study.report.schema import HANDWRITING

EXPERIMENT = "{experiment}"
"""As a name: one report for each experiment, whose function is given the experiment's name last."""
LABEL_EFFICIENCY = "label_efficiency"
_PACKAGE = "prgraph.study.report"


class Kind(NamedTuple):
    name: str
    save: str
    shown: str
    """The file that `snakemake --report` holds."""


TABLE = Kind("table", f"{_PACKAGE}.tables.formats:save_document", "report/{}.html")
FIGURE = Kind("figure", f"{_PACKAGE}.figures.style:save_figure", "figures/{}.png")


class Report(NamedTuple):
    kind: Kind
    name: str
    function: str
    """`module:function` in the kind's subpackage. It takes the tables that it needs, then `arguments`."""
    needs: tuple[str, ...]
    title: str
    caption: str
    """In reStructuredText, with config keys in braces."""
    formats: tuple[str, ...] = ("png", "pdf")
    when: Callable[[Outline], object] = lambda run: True
    """Whether a run that has the tables gets the report."""
    arguments: tuple[str, ...] = ()

    @property
    def rule(self) -> str:
        name = self.name.strip("{}")
        return name if self.kind.name in name.split("_") else f"{name}_{self.kind.name}"

    @property
    def dotted_path(self) -> str:
        return f"{_PACKAGE}.{self.kind.name}s.{self.function}"

    @property
    def files(self) -> list[str]:
        """Those that are published, within the run's folder."""
        return [f"{self.kind.name}s/{self.name}.{suffix}" for suffix in self.formats]

    @property
    def shown(self) -> str:
        return self.kind.shown.format(self.name)


def _curves(name: str, experiments: tuple[str, ...], title: str, caption: str) -> Report:
    """A figure of error against each parameter that these experiments vary."""
    figure = Report(FIGURE, name, "curves:draw_curves", ("experiments", "corpora"), title, caption)
    return figure._replace(when=lambda run: set(experiments) & set(run.experiments), arguments=experiments)


def _varies_crfsuite(run: Outline) -> bool:
    return any(name.startswith(LABEL_EFFICIENCY) for name in run.experiments)


REPORTS = (
    Report(
        TABLE,
        "relative_gain",
        "relative_gain:tabulate_relative_gain",
        ("errors", "corpora"),
        "Errors and relative gain",
        "Each method's error per language, as the mean and standard deviation over labelled samples, and the "
        "share of the CRF's error that J removes. The average is the mean of the languages' gains.",
        ("csv", "md", "tex"),
    ),
    Report(
        TABLE,
        "comparisons",
        "comparisons:tabulate_comparisons",
        ("errors", "corpora"),
        "Paired comparisons",
        "Each method's gain over the baselines that test its claim, per language and on average. "
        "The 95% intervals and p-values come from a paired t-test over labelled samples.",
        ("csv", "md"),
    ),
    Report(
        TABLE,
        "seen_unseen",
        "seen_unseen:tabulate_seen_unseen",
        ("errors", "corpora"),
        "Seen and unseen words",
        "Error on words that occur in the labelled sentences, and on words that do not.",
        ("md",),
        when=lambda run: set(run.languages) - {HANDWRITING},
    ),
    Report(
        TABLE,
        "confusions",
        "confusions:tabulate_confusions",
        ("confusions",),
        "Confusions per tag",
        "For each method and gold tag, the error rate and the commonest wrong tags, pooled over languages "
        "and samples.",
        ("md",),
    ),
    Report(
        TABLE,
        "sentences_to_match",
        "sentences_to_match:tabulate_sentences_to_match",
        ("errors", "experiments", "corpora"),
        "Sentences that CRFsuite needs",
        "The number of labelled sentences at which CRFsuite's error falls to ours, per language.",
        ("csv", "md"),
        when=_varies_crfsuite,
    ),
    Report(
        TABLE,
        EXPERIMENT,
        "experiment:tabulate_experiment",
        ("experiments", "corpora"),
        "Experiment: {experiment}",
        "Mean error in the experiment ``{experiment}``, which changes one parameter at a time.",
        ("md",),
    ),
    Report(
        FIGURE,
        "errors",
        "errors:draw_errors",
        ("errors", "corpora"),
        "Error per language",
        "Tagging error per language from {labelled} labelled sentences; lower is better. Bars are means over "
        "the labelled samples, and whiskers one standard deviation. GP is graph propagation, GP → CRF a CRF "
        "trained on its tags, and J the joint objective.",
    ),
    Report(
        FIGURE,
        "relative_gain",
        "relative_gain:draw_relative_gain",
        ("errors", "corpora"),
        "Relative gain",
        "The share of the CRF's error that J removes; higher is better. Bars compare mean errors and dots "
        "single samples. A dashed line is the paper's average, if the run follows its protocol.",
    ),
    Report(
        FIGURE,
        "convergence",
        "convergence:draw_convergence",
        ("convergence",),
        "Convergence",
        "The objective J, its four terms and the error after each round of expectation maximisation. Terms "
        "are percentages of each run's first objective, and a run that has stopped keeps its last values. "
        "The error is of tags from the CRF p (solid) and from the regularised distribution q (dashed).",
    ),
    _curves(
        "learning_curve",
        ("learning_curve", "unlabelled_text"),
        "Learning curves",
        "Error against the number of labelled sentences and, where it was varied, against the size of the "
        "training text. Lines are means over languages and samples, and bands one standard deviation.",
    ),
    _curves(
        "sensitivity",
        ("sensitivity",),
        "Sensitivity",
        "Error as one setting changes and the others keep their defaults. A dashed level marks a method that "
        "the setting does not affect. Bands are one standard deviation over samples.",
    ),
    Report(
        FIGURE,
        "neighbourhood",
        "neighbourhood:draw_neighbourhood",
        ("neighbourhood_vertices", "neighbourhood_edges"),
        "Neighbourhood of a word",
        "A trigram centred on the chosen word (bold frame) and its nearest neighbours in the graph. Edge "
        "weights are cosine similarities. Each vertex shows the mean tag distribution of its centre tokens "
        "under the CRF and under J.",
    ),
    Report(
        FIGURE,
        "label_efficiency",
        "label_efficiency:draw_label_efficiency",
        ("errors", "experiments", "corpora"),
        "Label efficiency",
        "How many labelled sentences CRFsuite needs to match our error from {labelled}, interpolated in the "
        'logarithm of the number. "More than" marks a language where it falls short at the largest size.',
        when=_varies_crfsuite,
    ),
    Report(
        TABLE,
        "paper_table",
        "paper_table:tabulate_paper",
        ("errors", "corpora"),
        "Beside the paper",
        "Each error that the paper publishes beside ours, with averages and gains over the CRF.",
        ("csv", "md", "tex"),
        when=lambda run: run.paper_languages,
    ),
    Report(
        FIGURE,
        "figure_1a",
        "figure_1a:draw_figure_1a",
        ("errors", "corpora"),
        "The paper's Figure 1a",
        "Our mean error for each of the paper's methods, with the paper's own marked by a diamond. PR1 is J "
        "after one round. For tagging, the paper used other corpora of these languages.",
        when=lambda run: run.paper_languages,
    ),
    _curves(
        "figure_1b",
        ("portuguese_sizes",),
        "The paper's Figure 1b",
        "Error against the number of labelled sentences. The paper prints no values for this figure.",
    ),
    Report(
        FIGURE,
        "figure_2",
        "figure_2:draw_figure_2",
        ("letter_neighbours",),
        "The paper's Figure 2",
        "A handwritten word, and under each letter its nearest neighbours in the graph. Those in red are "
        "another letter.",
    ),
    Report(
        FIGURE,
        "misread_words",
        "misread_words:draw_misread_words",
        ("misread_words",),
        "Words that only J reads",
        "Handwritten words that the CRF misreads and J reads, with both readings.",
    ),
    Report(
        FIGURE,
        "choosing",
        "choosing:draw_choosing",
        ("active", "corpora"),
        "Choosing what to label",
        "Error on new text against the number of answers, and against the cost once reading is charged for.",
    ),
    Report(
        TABLE,
        "choosing",
        "choosing:tabulate_choosing",
        ("active", "corpora"),
        "What chosen answers are worth",
        "Error on new text for each way of choosing, and the tokens of random sentences that would match it.",
        ("md",),
    ),
    Report(
        TABLE,
        "columns",
        "columns:tabulate_columns",
        ("morphology",),
        "Features, lemmas and words",
        "Error on new text in each of a treebank's columns, beside UDPipe 1 trained on the same sentences.",
        ("md",),
    ),
)


def reports_of(run: Outline) -> list[Report]:
    """The reports that a run gets, with one table for each of its experiments."""
    for report in REPORTS:
        if report.kind == TABLE and report.name in run.experiments:
            raise InputError(f"the experiment '{report.name}' has the name of a built-in table; rename it")
    reports = []
    for report in REPORTS:
        if not (set(report.needs) <= set(run.tables) and report.when(run)):
            continue
        if report.name == EXPERIMENT:
            reports += [report._replace(name=name, arguments=(name,)) for name in run.experiments]
        else:
            reports.append(report)
    return reports
