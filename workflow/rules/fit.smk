# A rule for each algorithm in prgraph/tagging/methods/registry.py: gp, gp_crf, crf, joint and the baselines.
# A key names an algorithm with its settings: `joint_plus` is made by `joint`.


for rule_name, recipe in {recipe.rule or name: recipe for name, recipe in ALGORITHMS.items()}.items():

    rule:
        name:
            rule_name
        input:
            unpack(fit_inputs),
        output:
            **{part: f"{RESULTS}/fits/{FIT}.{part}" for part in ["tags"] + ["model"] * (rule_name != PEER)},
        log:
            f"{RESULTS}/logs/fit/{FIT}.log",
        benchmark:
            f"{RESULTS}/benchmarks/fit/{FIT}.tsv"
        wildcard_constraints:
            key=fit_keys(rule_name),
        conda:
            ENVIRONMENT
        threads: config["threads"]
        resources:
            mem_mb=memory(recipe.cost),
            runtime=minutes(recipe.cost),
        params:
            settings=settings_of,
            own=own_entry,
        script:
            "../scripts/fit.py"
