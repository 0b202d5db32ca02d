# The checked config, its plan of runs, and the functions that rules use to find their inputs.
import re
from dataclasses import asdict
from functools import cache
from itertools import product

import jsonschema
from snakemake.exceptions import WorkflowError
from snakemake.utils import validate

from prgraph.base.errors import PrgraphError
from prgraph.tagging.methods.registry import ALGORITHMS, PEER, RECIPES, STEPS
from prgraph.study.datasets.own import own_files, resources
from prgraph.study.plan import Plan, parse_text
from prgraph.study.related_plan import borrowings, sizes_and_samples
from prgraph.study.report.schema import HANDWRITING
from prgraph.study.sources import imported_modules

ENVIRONMENT = str(ROOT / "environment.yml")


def checked_plan():
    try:
        validate(config, str(ROOT / "workflow" / "schemas" / "config.schema.yaml"))
        plan = Plan(config)
        borrowings(config)
    except PrgraphError as error:
        problem = str(error)
    except WorkflowError as error:
        # Snakemake's own message quotes the whole schema.
        cause = error.__context__
        if not isinstance(cause, jsonschema.ValidationError):
            raise
        place = ".".join(map(str, cause.absolute_path)) or "top level"
        problem = f"config, {place}: {cause.message}; docs/workflow.md lists the keys and their values"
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
FIT = f"{SAMPLE}/{{key}}"


wildcard_constraints:
    language=r"\w+",
    text=r"(transductive|inductive)(-\d+)?",
    labelled=r"\d+",
    sample=r"\d+",
    key=r"[\w-]+",


@cache
def modules(script, *loaded_by_name):
    return imported_modules(ROOT / "workflow" / "scripts" / script, *loaded_by_name)


def recipe_code(script, name):
    """The code of a recipe, and of the quick steps that run in its job."""
    quick = [STEPS[step] for step in RECIPES[name].inputs if not STEPS[step].cost]
    return modules(script, *(recipe.module for recipe in (RECIPES[name], *quick)))


def settings_of(wildcards):
    return asdict(PLAN.settings[wildcards.key])


def split_of(wildcards):
    return PLAN.split(wildcards.language)


def own_entry(wildcards):
    return config["corpora"].get(wildcards.language, {})


def corpus_source(wildcards):
    return own_files(own) if (own := own_entry(wildcards)) else f"{RESULTS}/raw/{wildcards.language}"


def step_file(step, language, text, key):
    return f"{RESULTS}/{step.removesuffix('s')}s/{language}/{text}/{key}.npz"


def step_files(wildcards):
    steps = PLAN.steps(wildcards.key).items()
    return {step: step_file(step, wildcards.language, wildcards.text, key) for step, key in steps}


def fit_keys(rule_name):
    """A pattern for the keys of the fits that a rule makes."""
    recipes = [name for name, recipe in ALGORITHMS.items() if (recipe.rule or name) == rule_name]
    return "|".join(re.escape(key) for key, each in PLAN.settings.items() if each.recipe in recipes) or "(?!)"


def fit_inputs(wildcards):
    """A fit's labelled text, and the outputs of the earlier jobs that its settings need."""
    sample, settings = SAMPLE.format_map(dict(wildcards.items())), PLAN.settings[wildcards.key]
    files = {"text": f"{RESULTS}/samples/{sample}.npz", **step_files(wildcards)}
    if start := PLAN.start(wildcards.key):
        files |= {f"start_{part}": f"{RESULTS}/fits/{sample}/{start}.{part}" for part in ("tags", "model")}
    if wildcards.text.startswith("inductive"):
        files["held_out"] = f"{RESULTS}/texts/{wildcards.language}/held_out.npz"
        if "states" in files:
            files["held_out_states"] = files["states"].replace(".npz", ".held_out.npz")
    if settings.regularizers:
        from prgraph.tagging.methods.plugins import files_read

        files["plugins"] = [path for entry in settings.regularizers for path in files_read(entry)]
    files["resources"] = list(resources(own_entry(wildcards)).values())
    return files | {"code": recipe_code("fit.py", settings.recipe)}


def runs_of(language):
    return [run for run in PLAN.runs if run.language == language]


def predictions_of(wildcards):
    return [f"{RESULTS}/fits/{run.fit}.tags" for run in runs_of(wildcards.language)]


def simulated_files():
    languages = config["languages"] if "active" in config else []
    return [f"{RESULTS}/active/{each}/{n}.npz" for each in languages for n in range(config["samples"])]


def intermediate_files():
    """Targets ask for these too. A job that is killed loses its outputs and the record of its old settings,
    and Snakemake would then take the tables from before a change for current."""
    files = []
    for run in PLAN.runs:
        files += [f"corpora/{run.language}.npz", f"scores/{run.language}.npz", f"fits/{run.fit}.tags"]
        files.append(f"samples/{run.language}/{run.text}/{run.labelled}-{run.sample}.npz")
        if any(PLAN.all_steps(run.key)):
            files.append(f"texts/{run.language}/{run.text}.npz")
        if run.setting == "inductive":
            files.append(f"texts/{run.language}/held_out.npz")
    return [f"{RESULTS}/{path}" for path in dict.fromkeys(files)] + simulated_files()


def example_inputs(language, part):
    """J's graph, and the tags or model of the CRF and of J, from the first transductive sample."""
    keys = {method: PLAN.method_key(method, language) for method in ("crf", "joint")}
    sample = f"{RESULTS}/fits/{language}/transductive/{config['labelled']}-0"
    return {
        "text": f"{RESULTS}/texts/{language}/transductive.npz",
        "graph": step_file("graph", language, "transductive", PLAN.steps(keys["joint"])["graph"]),
        **{method: f"{sample}/{key}.{part}" for method, key in keys.items()},
    }


def timed_jobs(wildcards):
    """The benchmark file of each job behind the main grid, and what the job was."""
    jobs = {}
    for run in PLAN.runs:
        if run.experiment or run.last_round:
            continue
        job = {
            "language": run.language,
            "setting": run.setting,
            "tokens": PLAN.tokens(run.language, run.text),
            "threads": config["threads"],
        }
        for stage, key in PLAN.all_steps(run.key):
            path = f"{stage}/{run.language}/{run.text}/{key}"
            jobs.setdefault(f"{RESULTS}/benchmarks/{path}.tsv", {**job, "stage": stage, "method": run.method})
        details = {"stage": "fit", "method": run.method, "labelled": run.labelled, "sample": run.sample}
        jobs[f"{RESULTS}/benchmarks/fit/{run.fit}.tsv"] = job | details
    return jobs


def trainer_modules(script):
    """For a script that trains a whole pipeline, which loads any recipe by name."""
    return modules(script, *(recipe.module for recipe in RECIPES.values()))


def system_folders(*systems):
    """The folder of each system's output, with its language and sample."""
    return {
        f"{TREEBANK.format(language=language)}/{sample}/{system}": (language, sample)
        for language in PLAN.languages
        for sample in TREEBANK_SAMPLES
        for system in systems
    }


def annotations(wildcards):
    return system_folders("prgraph", *(["udpipe"] if MORPHOLOGY.get("udpipe") else []))


def tree_samples():
    """The size and number of each: the grid's, and then the learning curve's."""
    curve = [(size, 0) for size in PARSING.get("curve", {}).get("labelled", [])]
    return list(dict.fromkeys([(config["labelled"], sample) for sample in TREEBANK_SAMPLES] + curve))


def parses():
    """Each system's file, with its language, name, size and sample."""
    found, on_curve = {}, PARSING.get("curve", {}).get("languages", [])
    for language, (size, sample) in product(PLAN.languages, tree_samples()):
        is_grid = size == config["labelled"]
        ours = PARSING.get("methods", []) if is_grid else ["prgraph"]
        for system in [*PARSING.get("udpipe", []), *ours] if is_grid or language in on_curve else []:
            folder = TREE_SAMPLE.format(language=language, labelled=size, sample=sample)
            found[f"{folder}/{'prgraph' if system in ours else 'udpipe'}/{system}.conllu"] = (
                language,
                system,
                size,
                sample,
            )
    return found


def cuts(wildcards):
    return system_folders("prgraph_cuts", "udpipe_cuts")
