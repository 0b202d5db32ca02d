# preprocess -+-> graph -+-> gp -> gp_crf -+
#             |          v                 +-> score -> aggregate -> tables and figures
#             +-> crf -> joint ------------+
from pathlib import Path

from snakemake.utils import min_version

min_version("9.0")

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
include: "workflow/rules/report.smk"
include: "workflow/rules/publish.smk"


rule all:
    default_target: True
    input:
        measured_tables(),
        report_files(),
        intermediate_files(),
    localrule: True
