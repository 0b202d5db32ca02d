# Tokens and sentences beside UDPipe 1, on the samples of morphology.smk. Only `score_cuts` reads the gold files.


rule cut:
    input:
        labelled=f"{TREEBANK}/{{sample}}/labelled.conllu",
        raw=f"{TREEBANK}/{{sample}}/raw.txt",
        held_out=f"{TREEBANK}/held_out.conllu",
        code=modules("morphology/cut.py"),
    output:
        directory(f"{TREEBANK}/{{sample}}/prgraph_cuts"),
    log:
        f"{RESULTS}/logs/cut/{{language}}/{{sample}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/cut/{{language}}/{{sample}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory("states"),
        runtime=minutes("whole_text"),
    script:
        "../scripts/morphology/cut.py"


rule udpipe_cut:
    input:
        labelled=f"{TREEBANK}/{{sample}}/labelled.conllu",
        held_out=f"{TREEBANK}/held_out.conllu",
        code=modules("morphology/peer_cut.py"),
    output:
        directory(f"{TREEBANK}/{{sample}}/udpipe_cuts"),
    log:
        f"{RESULTS}/logs/udpipe_cut/{{language}}/{{sample}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/udpipe_cut/{{language}}/{{sample}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory("supervised"),
        runtime=minutes("whole_text"),
    params:
        settings=config.get("cutting", {}).get("udpipe"),
    script:
        "../scripts/morphology/peer_cut.py"


rule score_cuts:
    input:
        annotations=lambda wildcards: list(cuts(wildcards)),
        gold=expand(f"{TREEBANK}/gold.conllu", language=PLAN.languages),
        code=modules("morphology/score_cuts.py"),
    output:
        f"{RESULTS}/tables/cutting.csv",
    log:
        f"{RESULTS}/logs/score_cuts.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        runs=lambda wildcards: list(cuts(wildcards).values()),
        languages=PLAN.languages,
    script:
        "../scripts/morphology/score_cuts.py"
