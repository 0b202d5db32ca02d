# Which measured and derived files a config has. Functions only.
from pathlib import Path

from snakemake.exceptions import WorkflowError

from prgraph.base.errors import InputError
from prgraph.study.report.registry import REPORTS, Outline, reports_of
from prgraph.study.report.schema import MEASURED

OUTLINE = Outline.planned(config, PLAN.runs)
OPENING = f"{RESULTS}/report/opening.html"


def measured_tables(names=OUTLINE.tables, folder=RESULTS):
    return [f"{folder}/tables/{name}.csv" for name in names]


def verified_tables(folder=RESULTS):
    return measured_tables([name for name in OUTLINE.tables if MEASURED[name].verified], folder)


def report_files():
    return drawn_files() + [OPENING] * bool(OUTLINE.paper_languages)


def drawn_files():
    try:
        reports = reports_of(OUTLINE)
    except InputError as error:
        raise WorkflowError(str(error)) from None
    return [f"{RESULTS}/{file}" for each in reports for file in dict.fromkeys([*each.files, each.shown])]


def report_code(entry):
    """The modules behind one report, and the data files that are named after them."""
    code = modules("report/render.py", *(path.split(":")[0] for path in (entry.function, entry.kind.save)))
    return code + [str(data) for module in code if (data := Path(module).with_suffix(".csv")).exists()]


def published_tables(wildcards):
    """Fails while the jobs are planned, so that nothing is computed only to find no reference."""
    paths = [path for path in verified_tables(f"results/published/{config['name']}") if Path(path).exists()]
    if not paths:
        raise WorkflowError(
            f"nothing is published under the name '{config['name']}'; "
            "pass the --configfile of a run in results/published, or run `snakemake publish` first"
        )
    return paths


def paper_figures(wildcards):
    return [file for file in drawn_files() if Path(file).name.startswith("figure_")]
