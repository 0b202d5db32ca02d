# Dependency trees beside UDPipe 1. Only `tree_samples` and `score_trees` read the gold files.
PARSING = config.get("parsing", {})
TREES = f"{RESULTS}/parsing/{{language}}"
TREE_SAMPLE = f"{TREES}/{{labelled}}-{{sample}}"


use rule treebank_samples as tree_samples with:
    output:
        labelled=[f"{TREES}/{size}-{sample}/labelled.conllu" for size, sample in tree_samples()],
        raw=[f"{TREES}/{size}-{sample}/raw.txt" for size, sample in tree_samples()],
        gold=f"{TREES}/gold.conllu",
        held_out=f"{TREES}/held_out.conllu",
    log:
        f"{RESULTS}/logs/tree_samples/{{language}}.log",
    params:
        samples=tree_samples(),
        held_out=PARSING.get("held_out"),


rule parse:
    input:
        labelled=f"{TREE_SAMPLE}/labelled.conllu",
        raw=f"{TREE_SAMPLE}/raw.txt",
        held_out=f"{TREES}/held_out.conllu",
        code=trainer_modules("morphology/parse.py"),
    output:
        f"{TREE_SAMPLE}/prgraph/{{key}}.conllu",
    log:
        f"{RESULTS}/logs/parse/{{language}}/{{labelled}}-{{sample}}/{{key}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/parse/{{language}}/{{labelled}}-{{sample}}/{{key}}.tsv"
    conda:
        ENVIRONMENT
    threads: config["threads"]
    resources:
        mem_mb=lambda wildcards, attempt: 2500 * attempt,
        runtime=minutes("whole_text"),
    params:
        changes=lambda wildcards: PARSING["methods"][wildcards.key],
    script:
        "../scripts/morphology/parse.py"


rule udpipe_parse:
    input:
        labelled=f"{TREE_SAMPLE}/labelled.conllu",
        held_out=f"{TREES}/held_out.conllu",
        code=modules("morphology/peer_parse.py"),
    output:
        f"{TREE_SAMPLE}/udpipe/{{key}}.conllu",
    log:
        f"{RESULTS}/logs/udpipe_parse/{{language}}/{{labelled}}-{{sample}}/{{key}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/udpipe_parse/{{language}}/{{labelled}}-{{sample}}/{{key}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory("supervised"),
        runtime=lambda wildcards, attempt: (5 + int(wildcards.labelled) // 20) * attempt,
    params:
        settings=lambda wildcards: PARSING["udpipe"][wildcards.key],
    script:
        "../scripts/morphology/peer_parse.py"


rule score_trees:
    input:
        parses=list(parses()),
        gold=expand(f"{TREES}/gold.conllu", language=PLAN.languages),
        code=modules("morphology/score_trees.py"),
    output:
        f"{RESULTS}/tables/parsing.csv",
    log:
        f"{RESULTS}/logs/score_trees.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        runs=list(parses().values()),
        languages=PLAN.languages,
        measures=["upos", "uas", "las"],
    script:
        "../scripts/morphology/score_trees.py"
