# What is computed once per text, from its words alone, and shared by all samples:
# a rule for each costly step in prgraph/tagging/methods/registry.py (vectors, states and graph).


for step in (name for name in STEPS if STEPS[name].cost):

    rule:
        name:
            step
        input:
            unpack(step_files),
            text=f"{RESULTS}/texts/{TEXT}.npz",
            code=recipe_code("prepare.py", step),
        output:
            step_file(step, "{language}", "{text}", "{key}"),
        log:
            f"{RESULTS}/logs/{step}/{TEXT}/{{key}}.log",
        benchmark:
            f"{RESULTS}/benchmarks/{step}/{TEXT}/{{key}}.tsv"
        conda:
            ENVIRONMENT
        threads: config["threads"]
        resources:
            mem_mb=memory(STEPS[step].cost),
            runtime=minutes(STEPS[step].cost),
        params:
            settings=settings_of,
        script:
            "../scripts/prepare.py"


rule held_out_states:
    input:
        text=f"{RESULTS}/texts/{{language}}/held_out.npz",
        states=f"{RESULTS}/states/{TEXT}/{{key}}.npz",
        code=modules("held_out_states.py", STEPS["states"].module),
    output:
        f"{RESULTS}/states/{TEXT}/{{key}}.held_out.npz",
    log:
        f"{RESULTS}/logs/held_out_states/{TEXT}/{{key}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/held_out_states/{TEXT}/{{key}}.tsv"
    conda:
        ENVIRONMENT
    threads: config["threads"]
    resources:
        mem_mb=memory("states"),
        runtime=minutes("states"),
    script:
        "../scripts/held_out_states.py"
