# The checked config, its plan of runs, and the functions that rules use to find their inputs.
import inspect
import re
from dataclasses import asdict
from functools import cache
from pathlib import Path

import jsonschema
from snakemake.exceptions import WorkflowError
from snakemake.utils import validate

from prgraph.errors import PrgraphError
from prgraph.study.plan import Plan, parse_text
from prgraph.study.sources import imported_modules

ROOT = Path(workflow.basedir)
ENVIRONMENT = str(ROOT / "environment.yml")


def checked_plan():
    try:
        validate(config, str(ROOT / "workflow" / "schemas" / "config.schema.yaml"))
        plan = Plan(config)
    except PrgraphError as error:
        problem = str(error)
    except WorkflowError as error:
        # Snakemake's own message quotes the whole schema.
        cause = error.__context__
        if not isinstance(cause, jsonschema.ValidationError):
            raise
        place = ".".join(map(str, cause.absolute_path)) or "top level"
        problem = f"config, {place}: {cause.message}; docs/configuration.md lists the keys and their values"
    else:
        if config["neighbourhood"]:
            config["neighbourhood"].setdefault("word", "run")
        if config["neighbourhood"] and config["neighbourhood"]["language"] not in plan.languages:
            config["neighbourhood"] = None
        planned = {run.experiment for run in plan.runs}
        config["experiments"] = {
            name: each for name, each in config["experiments"].items() if name in planned
        }
        return plan
    raise WorkflowError(problem)


PLAN = checked_plan()
RESULTS = f"results/{config['name']}"
TEXT = "{language}/{text}"
SAMPLE = f"{TEXT}/{{labelled}}-{{sample}}"
FIT = f"{SAMPLE}/{{label}}"


wildcard_constraints:
    language=r"\w+",
    text=r"(transductive|inductive)(-\d+)?",
    labelled=r"\d+",
    sample=r"\d+",
    label=r"[\w-]+",


@cache
def modules(script):
    return imported_modules(ROOT / "workflow" / "scripts" / script)


def labels(*algorithms):
    """A pattern for the labels of the fits that use these algorithms."""
    return "|".join(map(re.escape, PLAN.labels(*algorithms))) or "(?!)"


def settings_of(wildcards):
    return asdict(PLAN.settings[wildcards.label])


def corpus_source(wildcards):
    own = config["corpora"].get(wildcards.language)
    return own["files"] if own else f"{RESULTS}/raw/{wildcards.language}"


def feature_files(language, text, label):
    settings, files = PLAN.settings[label], {}
    if settings.reads_vectors:
        files["vectors"] = f"{RESULTS}/vectors/{language}/{text}/{PLAN.stage_label(label, 'vectors')}.npz"
    if settings.encoder:
        files["states"] = f"{RESULTS}/states/{language}/{text}/{PLAN.stage_label(label, 'states')}.npz"
    return files


def graph_file(language, text, label):
    return f"{RESULTS}/graphs/{language}/{text}/{PLAN.stage_label(label, 'graph')}.npz"


def graph_inputs(wildcards):
    return feature_files(wildcards.language, wildcards.text, wildcards.label)


def fit_inputs(wildcards):
    """A fit's labelled text, and the outputs of the earlier stages that its settings need."""
    language, text, label = wildcards.language, wildcards.text, wildcards.label
    settings, sample = PLAN.settings[label], SAMPLE.format_map(dict(wildcards.items()))
    files = {"text": f"{RESULTS}/samples/{sample}.npz", **feature_files(language, text, label)}
    if settings.algorithm in ("gp", "joint", "alternating"):
        files["graph"] = graph_file(language, text, label)
    if earlier := PLAN.earlier_fit(label):
        suffix = "tags" if settings.algorithm == "gp_crf" else "model"
        files["earlier"] = f"{RESULTS}/fits/{sample}/{earlier}.{suffix}"
    if text.startswith("inductive"):
        files["held_out"] = f"{RESULTS}/texts/{language}/held_out.npz"
        if settings.encoder:
            files["held_out_states"] = files["states"].replace(".npz", ".held_out.npz")
    return files


def regularizer_modules(wildcards):
    entries = PLAN.settings[wildcards.label].regularizers
    if not entries:
        return []
    from prgraph.methods.plugins import find

    return [inspect.getfile(find(entry["path"])) for entry in entries]


def runs_of(language):
    return [run for run in PLAN.runs if run.language == language]


def predictions_of(wildcards):
    return [f"{RESULTS}/fits/{run.fit}.tags" for run in runs_of(wildcards.language)]


def intermediate_files():
    """Targets ask for these too. A job that is killed loses its outputs and the record of its old settings,
    and Snakemake would then take the tables from before a change for current."""
    files = []
    for run in PLAN.runs:
        files += [f"corpora/{run.language}.npz", f"scores/{run.language}.npz", f"fits/{run.fit}.tags"]
        files.append(f"samples/{run.language}/{run.text}/{run.labelled}-{run.sample}.npz")
        if PLAN.shared_stages(run.label):
            files.append(f"texts/{run.language}/{run.text}.npz")
        if run.setting == "inductive":
            files.append(f"texts/{run.language}/held_out.npz")
    return [f"{RESULTS}/{path}" for path in dict.fromkeys(files)]


def neighbourhood_inputs(wildcards):
    language, (crf, joint) = config["neighbourhood"]["language"], PLAN.neighbourhood_labels
    sample = f"{RESULTS}/fits/{language}/transductive/{config['labelled']}-0"
    return {
        "text": f"{RESULTS}/texts/{language}/transductive.npz",
        "graph": graph_file(language, "transductive", joint),
        "crf": f"{sample}/{crf}.model",
        "joint": f"{sample}/{joint}.model",
    }


def timed_jobs(wildcards):
    """The benchmark file of each job behind the main grid, and what the job was."""
    jobs = {}
    for run in PLAN.runs:
        if run.experiment:
            continue
        job = {
            "language": run.language,
            "setting": run.setting,
            "tokens": PLAN.tokens(run.language, run.text),
            "threads": config["threads"],
        }
        for stage, label in PLAN.shared_stages(run.label).items():
            path = f"{stage}/{run.language}/{run.text}/{label}"
            jobs.setdefault(f"{RESULTS}/benchmarks/{path}.tsv", {**job, "stage": stage, "method": run.method})
        details = {"stage": "fit", "method": run.method, "labelled": run.labelled, "sample": run.sample}
        jobs[f"{RESULTS}/benchmarks/fit/{run.fit}.tsv"] = job | details
    return jobs
