"""Error against one parameter at a time: the learning curves and the sensitivity figure."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from prgraph.study.report.figures.style import PAGE_WIDTH, footnote, legend, look, notice
from prgraph.study.report.schema import DEFAULT
from prgraph.study.report.summaries import in_method_order

_AXIS_TITLES = {
    "labelled": "Labelled sentences",
    "sentences": "Sentences of training text",
    "graph_strength": "Graph strength λ",
    "n_neighbors": "Nearest neighbours",
}


def mean_curve(runs: pd.DataFrame) -> pd.DataFrame:
    """Per value, the `mean` and `std` over samples of the error averaged over languages."""
    per_sample = runs.groupby(["value", "sample"], sort=False)["error"].mean()
    return per_sample.groupby("value", sort=False).agg(["mean", "std"])


def draw_curves(experiments: pd.DataFrame, corpora: pd.DataFrame, *names: str) -> Figure:
    """Error as one parameter changes and the others keep their defaults. Lines are means over languages and
    samples, and bands one standard deviation. Dashed: a method that the parameter does not affect."""
    panels = [
        (runs, parameter)
        for runs in (experiments[experiments["experiment"] == name] for name in names)
        for parameter in runs["parameter"].unique()
        if parameter != DEFAULT
    ]
    if not panels:
        return notice("The experiment varies no parameter.")
    figure = Figure(figsize=(PAGE_WIDTH / 2 * max(len(panels), 1.3), 3))
    for column, (runs, parameter) in enumerate(panels, start=1):
        _panel(figure.add_subplot(1, len(panels), column), runs, parameter, corpora)
    legend(figure)
    has_bands = any(runs["sample"].nunique() > 1 for runs, _ in panels)
    footnote(figure, "Bands: one standard deviation over samples." if has_bands else "One labelled sample.")
    return figure


def _panel(axes: Axes, runs: pd.DataFrame, parameter: str, corpora: pd.DataFrame) -> None:
    varied = runs[runs["parameter"] == parameter]
    places = _place_values(axes, list(varied["value"].unique()))
    for method in in_method_order(runs["method"]):
        style, own = look(method), varied[varied["method"] == method]
        curve = mean_curve(own).reindex(places.index)
        if own.empty or (len(curve) > 1 and curve["mean"].nunique() == 1):  # The parameter does not reach it.
            level = (runs[runs["method"] == method] if own.empty else own)["error"].mean()
            axes.axhline(level, color=style.colour, linestyle="--", label=style.title)
            continue
        axes.plot(places, curve["mean"], color=style.colour, marker=style.marker, label=style.title)
        low, high = curve["mean"] - curve["std"], curve["mean"] + curve["std"]
        axes.fill_between(places, low, high, color=style.colour, alpha=0.18, linewidth=0)
    languages = list(runs["language"].unique())
    subject = ", ".join(languages) if len(languages) <= 5 else f"{len(languages)} languages"
    if len(languages) == 1:
        subject = corpora.set_index("language")["title"].get(subject) or subject
    axes.set(xlabel=_AXIS_TITLES.get(parameter, parameter), ylabel="Error (%)")
    axes.set_title(f"{'Mean of ' * (len(languages) > 1)}{subject}; {runs['setting'].iloc[0]}", fontsize=8)


def _place_values(axes: Axes, values: list[str]) -> pd.Series:
    """Tick the values, left to right: on a log axis if all are positive numbers, else evenly spaced."""
    numbers = pd.to_numeric(pd.Series(values, index=values), errors="coerce").sort_values(kind="stable")
    ticks = [text if pd.isna(number) else f"{number:,.10g}" for text, number in numbers.items()]
    if (numbers > 0).all():
        axes.set_xscale("log")
        axes.minorticks_off()
        places = numbers
    else:
        places = pd.Series(range(len(numbers)), index=numbers.index)
    axes.set_xticks(places, ticks)
    return places
