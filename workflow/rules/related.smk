# A related language's treebank. Only `related_samples` and `score_related` read a language's own gold files.
RELATED = config.get("related", {})
BORROWER = f"{RESULTS}/related/{{language}}"
BORROWER_SAMPLE = f"{BORROWER}/{{labelled}}-{{sample}}"
BORROWINGS = borrowings(config)


use rule treebank_samples as related_samples with:
    output:
        labelled=[f"{BORROWER}/{size}-{sample}/labelled.conllu" for size, sample in sizes_and_samples(config)],
        raw=[f"{BORROWER}/{size}-{sample}/raw.txt" for size, sample in sizes_and_samples(config)],
        gold=f"{BORROWER}/gold.conllu",
        held_out=f"{BORROWER}/held_out.conllu",
    log:
        f"{RESULTS}/logs/related_samples/{{language}}.log",
    params:
        samples=sizes_and_samples(config),
        held_out=RELATED.get("held_out"),


rule relative:
    """A whole treebank, as one file."""
    input:
        source=corpus_source,
        code=modules("morphology/relative.py"),
    output:
        f"{RESULTS}/relatives/{{language}}.conllu",
    log:
        f"{RESULTS}/logs/relative/{{language}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards, attempt: 2000 * attempt,
        runtime=10,
    params:
        own=own_entry,
        max_sentences=config["max_sentences"],
    script:
        "../scripts/morphology/relative.py"


rule borrow:
    input:
        labelled=f"{BORROWER_SAMPLE}/labelled.conllu",
        raw=f"{BORROWER_SAMPLE}/raw.txt",
        held_out=f"{BORROWER}/held_out.conllu",
        relative=lambda wildcards: f"{RESULTS}/relatives/{RELATED['relatives'][wildcards.language]}.conllu",
        code=trainer_modules("morphology/borrow.py"),
    output:
        f"{BORROWER_SAMPLE}/systems/{{key}}.conllu",
    log:
        f"{RESULTS}/logs/borrow/{{language}}/{{labelled}}-{{sample}}/{{key}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/borrow/{{language}}/{{labelled}}-{{sample}}/{{key}}.tsv"
    conda:
        ENVIRONMENT
    threads: config["threads"]
    resources:
        mem_mb=lambda wildcards, attempt: 4000 * attempt,
        runtime=minutes("whole_text"),
    params:
        trees=lambda wildcards: wildcards.sample == "0" and wildcards.language in RELATED.get("trees", []),
    script:
        "../scripts/morphology/borrow.py"


use rule score_trees as score_related with:
    input:
        parses=[f"{BORROWER_SAMPLE}/systems/{{system}}.conllu".format(**run._asdict()) for run in BORROWINGS],
        gold=expand(f"{BORROWER}/gold.conllu", language=PLAN.languages),
        code=modules("morphology/score_trees.py"),
    output:
        f"{RESULTS}/tables/related.csv",
    log:
        f"{RESULTS}/logs/score_related.log",
    params:
        runs=list(map(tuple, BORROWINGS)),
        languages=PLAN.languages,
        measures=["upos", "ufeats", "las"],
