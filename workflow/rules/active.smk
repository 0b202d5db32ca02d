# The labelling loop, simulated from gold tags.


rule simulate_labelling:
    input:
        gold=f"{RESULTS}/corpora/{{language}}.npz",
        code=modules(
            "simulate_labelling.py",
            *(each.module for each in (*STEPS.values(), ALGORITHMS["crf"], ALGORITHMS["joint"])),
        ),
    output:
        f"{RESULTS}/active/{{language}}/{{sample}}.npz",
    log:
        f"{RESULTS}/logs/simulate_labelling/{{language}}/{{sample}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/simulate_labelling/{{language}}/{{sample}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory("labelling"),
        runtime=minutes("labelling"),
    params:
        split=split_of,
        design=config.get("active"),
    script:
        "../scripts/simulate_labelling.py"


rule aggregate_labelling:
    input:
        scores=simulated_files(),
        code=modules("aggregate.py"),
    output:
        f"{RESULTS}/tables/active.csv",
    log:
        f"{RESULTS}/logs/aggregate_labelling.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    script:
        "../scripts/aggregate.py"
