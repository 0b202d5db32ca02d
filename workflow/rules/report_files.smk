# Which measured and derived files a config has. Functions only.
import re
from pathlib import Path

from snakemake.exceptions import WorkflowError


def error_tables():
    names = ["errors", "experiments"] if config["experiments"] else ["errors"]
    return [f"{RESULTS}/tables/{name}.csv" for name in names]


def measured_tables():
    names = ["confusions", "convergence", "corpora", "timings"]
    if config["neighbourhood"]:
        names += ["neighbourhood_vertices", "neighbourhood_edges"]
    return error_tables() + [f"{RESULTS}/tables/{name}.csv" for name in names]


def report_files():
    experiments = list(config["experiments"] or {})
    tables = {
        "relative_gain": ["csv", "md", "tex"],
        "comparisons": ["csv", "md"],
        "seen_unseen": ["md"],
        "confusions": ["md"],
    }
    for name in experiments:
        if name in [*tables, "sentences_to_match"]:
            raise WorkflowError(f"the experiment '{name}' has the name of a built-in table; rename it")
    tables |= {name: ["md"] for name in experiments}
    figures = ["errors", "relative_gain", "convergence"]
    if "learning_curve" in experiments or "unlabelled_text" in experiments:
        figures.append("learning_curve")
    if "sensitivity" in experiments:
        figures.append("sensitivity")
    if config["neighbourhood"]:
        figures.append("neighbourhood")
    if any(name.startswith("label_efficiency") for name in experiments):
        figures.append("label_efficiency")
        tables["sentences_to_match"] = ["csv", "md"]
    return [
        *(f"{RESULTS}/tables/{name}.{suffix}" for name in tables for suffix in tables[name]),
        *(f"{RESULTS}/report/{name}.html" for name in tables),
        *(f"{RESULTS}/figures/{name}.{suffix}" for name in figures for suffix in ["png", "pdf"]),
    ]


def experiment_pattern():
    """Matches this config's experiments and no other table."""
    return "|".join(map(re.escape, config["experiments"] or {})) or "(?!)"


def published_errors(wildcards):
    """Fails while the jobs are planned, so that nothing is computed only to find no reference."""
    path = Path("results/published", config["name"], "tables/errors.csv")
    if not path.exists():
        raise WorkflowError(
            f"nothing is published under the name '{config['name']}'; "
            "pass the --configfile of a run in results/published, or run `snakemake publish` first"
        )
    return str(path)
