# From predictions to the measured tables.


rule score:
    input:
        gold=f"{RESULTS}/corpora/{{language}}.npz",
        predictions=predictions_of,
        code=modules("score.py"),
    output:
        f"{RESULTS}/scores/{{language}}.npz",
    log:
        f"{RESULTS}/logs/score/{{language}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/score/{{language}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory("text"),
        runtime=minutes("text"),
    params:
        split=split_of,
        runs=lambda wildcards: [list(run) for run in runs_of(wildcards.language)],
    script:
        "../scripts/score.py"


rule aggregate:
    input:
        scores=expand(f"{RESULTS}/scores/{{language}}.npz", language=PLAN.languages),
        code=modules("aggregate.py"),
    output:
        expand(
            f"{RESULTS}/tables/{{table}}.csv",
            table=["errors", "confusions", "convergence"] + ["experiments"] * bool(config["experiments"]),
        ),
    log:
        f"{RESULTS}/logs/aggregate.log",
    benchmark:
        f"{RESULTS}/benchmarks/aggregate.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    script:
        "../scripts/aggregate.py"


rule timings:
    input:
        finished=f"{RESULTS}/tables/errors.csv",
        code=modules("timings.py"),
    output:
        f"{RESULTS}/tables/timings.csv",
    log:
        f"{RESULTS}/logs/timings.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        jobs=timed_jobs,
    script:
        "../scripts/timings.py"


rule neighbourhood:
    input:
        unpack(lambda _: example_inputs(config["neighbourhood"]["language"], "model")),
        code=modules("neighbourhood.py"),
    output:
        vertices=f"{RESULTS}/tables/neighbourhood_vertices.csv",
        edges=f"{RESULTS}/tables/neighbourhood_edges.csv",
    log:
        f"{RESULTS}/logs/neighbourhood.log",
    benchmark:
        f"{RESULTS}/benchmarks/neighbourhood.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        word=lambda wildcards: config["neighbourhood"]["word"],
    script:
        "../scripts/neighbourhood.py"


rule letter_examples:
    input:
        unpack(lambda _: example_inputs(HANDWRITING, "tags")),
        gold=f"{RESULTS}/corpora/{HANDWRITING}.npz",
        code=modules("letter_examples.py"),
    output:
        neighbours=f"{RESULTS}/tables/letter_neighbours.csv",
        misread=f"{RESULTS}/tables/misread_words.csv",
    log:
        f"{RESULTS}/logs/letter_examples.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    script:
        "../scripts/letter_examples.py"
