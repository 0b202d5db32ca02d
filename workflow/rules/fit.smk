# One rule per algorithm. A label names an algorithm with its settings: `joint_plus` is made by `joint`.


rule gp:
    input:
        unpack(fit_inputs),
        code=modules("fit_gp.py"),
    output:
        tags=f"{RESULTS}/fits/{FIT}.tags",
        model=f"{RESULTS}/fits/{FIT}.model",
    log:
        f"{RESULTS}/logs/fit/{FIT}.log",
    benchmark:
        f"{RESULTS}/benchmarks/fit/{FIT}.tsv"
    wildcard_constraints:
        label=labels("gp"),
    conda:
        ENVIRONMENT
    threads: config["threads"]
    resources:
        mem_mb=memory("graph"),
        runtime=minutes("graph"),
    params:
        settings=settings_of,
    script:
        "../scripts/fit_gp.py"


rule gp_crf:
    input:
        unpack(fit_inputs),
        code=modules("fit_gp_crf.py"),
    output:
        tags=f"{RESULTS}/fits/{FIT}.tags",
        model=f"{RESULTS}/fits/{FIT}.model",
    log:
        f"{RESULTS}/logs/fit/{FIT}.log",
    benchmark:
        f"{RESULTS}/benchmarks/fit/{FIT}.tsv"
    wildcard_constraints:
        label=labels("gp_crf"),
    conda:
        ENVIRONMENT
    threads: config["threads"]
    resources:
        mem_mb=memory("whole_text"),
        runtime=minutes("whole_text"),
    params:
        settings=settings_of,
    script:
        "../scripts/fit_gp_crf.py"


rule crf:
    input:
        unpack(fit_inputs),
        code=modules("fit_crf.py"),
    output:
        tags=f"{RESULTS}/fits/{FIT}.tags",
        model=f"{RESULTS}/fits/{FIT}.model",
    log:
        f"{RESULTS}/logs/fit/{FIT}.log",
    benchmark:
        f"{RESULTS}/benchmarks/fit/{FIT}.tsv"
    wildcard_constraints:
        label=labels("crf"),
    conda:
        ENVIRONMENT
    threads: config["threads"]
    resources:
        mem_mb=memory("supervised"),
        runtime=minutes("supervised"),
    params:
        settings=settings_of,
    script:
        "../scripts/fit_crf.py"


rule joint:
    input:
        unpack(fit_inputs),
        plugins=regularizer_modules,
        code=modules("fit_joint.py"),
    output:
        tags=f"{RESULTS}/fits/{FIT}.tags",
        model=f"{RESULTS}/fits/{FIT}.model",
    log:
        f"{RESULTS}/logs/fit/{FIT}.log",
    benchmark:
        f"{RESULTS}/benchmarks/fit/{FIT}.tsv"
    wildcard_constraints:
        label=labels("joint"),
    conda:
        ENVIRONMENT
    threads: config["threads"]
    resources:
        mem_mb=memory("whole_text"),
        runtime=minutes("whole_text"),
    params:
        settings=settings_of,
        checkpoints=lambda wildcards, output: str(Path(output.tags).with_suffix(".checkpoints")),
    script:
        "../scripts/fit_joint.py"


rule crf_tuned:
    input:
        unpack(fit_inputs),
        code=modules("fit_crf_tuned.py"),
    output:
        tags=f"{RESULTS}/fits/{FIT}.tags",
        model=f"{RESULTS}/fits/{FIT}.model",
    log:
        f"{RESULTS}/logs/fit/{FIT}.log",
    benchmark:
        f"{RESULTS}/benchmarks/fit/{FIT}.tsv"
    wildcard_constraints:
        label=labels("crf_tuned"),
    conda:
        ENVIRONMENT
    threads: config["threads"]
    resources:
        mem_mb=memory("supervised"),
        runtime=minutes("supervised"),
    params:
        settings=settings_of,
    script:
        "../scripts/fit_crf_tuned.py"


rule retrain:
    input:
        unpack(fit_inputs),
        code=modules("fit_retrain.py"),
    output:
        tags=f"{RESULTS}/fits/{FIT}.tags",
        model=f"{RESULTS}/fits/{FIT}.model",
    log:
        f"{RESULTS}/logs/fit/{FIT}.log",
    benchmark:
        f"{RESULTS}/benchmarks/fit/{FIT}.tsv"
    wildcard_constraints:
        label=labels("self_training", "alternating"),
    conda:
        ENVIRONMENT
    threads: config["threads"]
    resources:
        mem_mb=memory("whole_text"),
        runtime=minutes("whole_text"),
    params:
        settings=settings_of,
    script:
        "../scripts/fit_retrain.py"


rule crfsuite:
    input:
        unpack(fit_inputs),
        code=modules("fit_crfsuite.py"),
    output:
        tags=f"{RESULTS}/fits/{FIT}.tags",
    log:
        f"{RESULTS}/logs/fit/{FIT}.log",
    benchmark:
        f"{RESULTS}/benchmarks/fit/{FIT}.tsv"
    wildcard_constraints:
        label=labels("crfsuite"),
    conda:
        ENVIRONMENT
    threads: config["threads"]
    resources:
        mem_mb=memory("supervised"),
        runtime=minutes("supervised"),
    params:
        settings=settings_of,
    script:
        "../scripts/fit_crfsuite.py"
