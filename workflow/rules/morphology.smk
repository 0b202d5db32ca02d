# A treebank's other columns, beside UDPipe 1. Only `treebank_samples` and `score_columns` read the gold files.
MORPHOLOGY = config.get("morphology", {})
TREEBANK = f"{RESULTS}/morphology/{{language}}"
TREEBANK_SAMPLES = range(config["samples"])


rule treebank_samples:
    """The labelled samples with their raw text, and the held-out sentences with and without their columns."""
    input:
        source=corpus_source,
        code=modules("morphology/samples.py"),
    output:
        labelled=[f"{TREEBANK}/{sample}/labelled.conllu" for sample in TREEBANK_SAMPLES],
        raw=[f"{TREEBANK}/{sample}/raw.txt" for sample in TREEBANK_SAMPLES],
        gold=f"{TREEBANK}/gold.conllu",
        held_out=f"{TREEBANK}/held_out.conllu",
    log:
        f"{RESULTS}/logs/treebank_samples/{{language}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory("vectors"),
        runtime=minutes("text"),
    params:
        own=own_entry,
        split=split_of,
        samples=[(config["labelled"], sample) for sample in TREEBANK_SAMPLES],
        held_out=None,
        max_sentences=config["max_sentences"],
    script:
        "../scripts/morphology/samples.py"


rule annotate:
    input:
        labelled=f"{TREEBANK}/{{sample}}/labelled.conllu",
        raw=f"{TREEBANK}/{{sample}}/raw.txt",
        held_out=f"{TREEBANK}/held_out.conllu",
        code=trainer_modules("morphology/annotate.py"),
    output:
        directory(f"{TREEBANK}/{{sample}}/prgraph"),
    log:
        f"{RESULTS}/logs/annotate/{{language}}/{{sample}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/annotate/{{language}}/{{sample}}.tsv"
    conda:
        ENVIRONMENT
    threads: config["threads"]
    resources:
        mem_mb=memory("states"),
        runtime=minutes("whole_text"),
    params:
        predict=MORPHOLOGY.get("predict"),
    script:
        "../scripts/morphology/annotate.py"


rule udpipe:
    input:
        labelled=f"{TREEBANK}/{{sample}}/labelled.conllu",
        held_out=f"{TREEBANK}/held_out.conllu",
        code=modules("morphology/peer.py"),
    output:
        directory(f"{TREEBANK}/{{sample}}/udpipe"),
    log:
        f"{RESULTS}/logs/udpipe/{{language}}/{{sample}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/udpipe/{{language}}/{{sample}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory("supervised"),
        runtime=minutes("whole_text"),
    params:
        settings=MORPHOLOGY.get("udpipe"),
    script:
        "../scripts/morphology/peer.py"


rule score_columns:
    input:
        annotations=lambda wildcards: list(annotations(wildcards)),
        gold=expand(f"{TREEBANK}/gold.conllu", language=PLAN.languages),
        code=modules("morphology/score.py"),
    output:
        f"{RESULTS}/tables/morphology.csv",
    log:
        f"{RESULTS}/logs/score_columns.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        runs=lambda wildcards: list(annotations(wildcards).values()),
        languages=PLAN.languages,
        predict=MORPHOLOGY.get("predict"),
    script:
        "../scripts/morphology/score.py"
