# preprocess -+-> graph -+-> gp -> gp_crf -+
#             |          v                 +-> score -> aggregate -> tables and figures
#             +-> crf -> joint ------------+
from pathlib import Path

from snakemake import __version__ as INSTALLED
from snakemake.exceptions import WorkflowError

# workflow/rules/resources.smk reaches into this release's scheduler. pyproject.toml pins it too.
SNAKEMAKE_RELEASE = "9.27"
if not INSTALLED.startswith(f"{SNAKEMAKE_RELEASE}."):
    raise WorkflowError(
        f"this workflow needs Snakemake {SNAKEMAKE_RELEASE}, not {INSTALLED}; "
        f"run: pip install 'snakemake=={SNAKEMAKE_RELEASE}.*'"
    )

# Not `workflow.basedir`, which differs when workflow/Snakefile includes this file.
ROOT = Path(workflow.snakefile).resolve().parent

# Snakemake would merge this beneath a --configfile, and its shortcuts would leak into every other run.
if not workflow.overwrite_configfiles:

    configfile: ROOT / "config" / "config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/resources.smk"
include: "workflow/rules/corpus.smk"  # obtain, preprocess, sample
include: "workflow/rules/features.smk"  # vectors, states, graph
include: "workflow/rules/fit.smk"  # gp, gp_crf, crf, joint and the baselines
include: "workflow/rules/score.smk"  # score, aggregate
include: "workflow/rules/active.smk"
include: "workflow/rules/morphology.smk"
include: "workflow/rules/cutting.smk"
include: "workflow/rules/parsing.smk"
include: "workflow/rules/related.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/publish.smk"


rule all:
    default_target: True
    input:
        measured_tables(),
        report_files(),
        intermediate_files(),
    localrule: True
