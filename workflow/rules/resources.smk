# Memory and runtime requests, which follow from the size of the text and grow on each retry.

# Fixed megabytes, then megabytes and seconds for each thousand tokens, on one thread.
# The fixed part holds Python and the kernels, and for "states" torch and XLM-R base as well.
COSTS = {
    "text": (500, 1.0, 0.1),
    "vectors": (500, 2.0, 0.2),
    "states": (2500, 15.0, 20.0),
    "graph": (500, 3.0, 0.2),
    "supervised": (500, 2.0, 0.2),
    "whole_text": (500, 3.0, 1.0),
    "labelling": (800, 3.0, 15.0),
}


def thousands_of_tokens(wildcards):
    return PLAN.tokens(wildcards.language, wildcards.get("text", "transductive")) / 1000


def memory(stage):
    fixed, rate, _ = COSTS[stage]
    return lambda wildcards, attempt: attempt * round(fixed + rate * thousands_of_tokens(wildcards))


def minutes(stage):
    rate = COSTS[stage][2] / 60
    return lambda wildcards, attempt: attempt * round(5 + rate * thousands_of_tokens(wildcards))


onstart:
    # Snakemake 9's default limit of 100 jobs a second starts a repeating timer for each finished job, until
    # the scheduler takes a core for itself. No option turns the limit off, and a Snakefile cannot set one
    # in public, which is why the Snakefile pins the release. A limit that the user gives is kept.
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if limit and (limit.max_jobs, limit.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None
