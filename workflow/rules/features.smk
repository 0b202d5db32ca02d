# What is computed once per text, from its words alone, and shared by all samples.


rule vectors:
    input:
        text=f"{RESULTS}/texts/{TEXT}.npz",
        code=modules("vectors.py"),
    output:
        f"{RESULTS}/vectors/{TEXT}/{{label}}.npz",
    log:
        f"{RESULTS}/logs/vectors/{TEXT}/{{label}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/vectors/{TEXT}/{{label}}.tsv"
    conda:
        ENVIRONMENT
    threads: config["threads"]
    resources:
        mem_mb=memory("vectors"),
        runtime=minutes("vectors"),
    params:
        settings=settings_of,
    script:
        "../scripts/vectors.py"


rule states:
    """A frozen encoder's states, on a GPU if the job has one."""
    input:
        text=f"{RESULTS}/texts/{TEXT}.npz",
        code=modules("states.py"),
    output:
        f"{RESULTS}/states/{TEXT}/{{label}}.npz",
    log:
        f"{RESULTS}/logs/states/{TEXT}/{{label}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/states/{TEXT}/{{label}}.tsv"
    conda:
        ENVIRONMENT
    threads: config["threads"]
    resources:
        mem_mb=memory("states"),
        runtime=minutes("states"),
    params:
        settings=settings_of,
    script:
        "../scripts/states.py"


rule held_out_states:
    input:
        text=f"{RESULTS}/texts/{{language}}/held_out.npz",
        states=f"{RESULTS}/states/{TEXT}/{{label}}.npz",
        code=modules("held_out_states.py"),
    output:
        f"{RESULTS}/states/{TEXT}/{{label}}.held_out.npz",
    log:
        f"{RESULTS}/logs/held_out_states/{TEXT}/{{label}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/held_out_states/{TEXT}/{{label}}.tsv"
    conda:
        ENVIRONMENT
    threads: config["threads"]
    resources:
        mem_mb=memory("states"),
        runtime=minutes("states"),
    script:
        "../scripts/held_out_states.py"


rule graph:
    input:
        unpack(graph_inputs),
        text=f"{RESULTS}/texts/{TEXT}.npz",
        code=modules("graph.py"),
    output:
        f"{RESULTS}/graphs/{TEXT}/{{label}}.npz",
    log:
        f"{RESULTS}/logs/graph/{TEXT}/{{label}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/graph/{TEXT}/{{label}}.tsv"
    conda:
        ENVIRONMENT
    threads: config["threads"]
    resources:
        mem_mb=memory("graph"),
        runtime=minutes("graph"),
    params:
        settings=settings_of,
    script:
        "../scripts/graph.py"
