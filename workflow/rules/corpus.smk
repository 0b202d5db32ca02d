# From public files to the texts that fits read. Only `sample` and `score` look at gold tags.


# It goes first and claims every core, so that a missing or changed corpus stops the run before any fit.
# An ancient() input would order the jobs too, but Snakemake then overlooks changed settings beyond it.
rule obtain:
    input:
        code=modules("obtain.py"),
    output:
        directory(f"{RESULTS}/raw/{{language}}"),
    log:
        f"{RESULTS}/logs/obtain/{{language}}.log",
    priority: 100
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1024
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        mirror=config["mirror"],
    script:
        "../scripts/obtain.py"


rule preprocess:
    input:
        source=corpus_source,
        code=modules("preprocess.py"),
    output:
        gold=f"{RESULTS}/corpora/{{language}}.npz",
        summary=f"{RESULTS}/corpora/{{language}}.summary.npz",
    log:
        f"{RESULTS}/logs/preprocess/{{language}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/preprocess/{{language}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory("text"),
        runtime=minutes("text"),
    params:
        max_sentences=config["max_sentences"],
        own=own_entry,
    script:
        "../scripts/preprocess.py"


rule list_corpora:
    input:
        summaries=expand(f"{RESULTS}/corpora/{{language}}.summary.npz", language=PLAN.languages),
        code=modules("list_corpora.py"),
    output:
        f"{RESULTS}/tables/corpora.csv",
    log:
        f"{RESULTS}/logs/list_corpora.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    script:
        "../scripts/list_corpora.py"


rule text:
    """The training text, with no tags."""
    input:
        gold=f"{RESULTS}/corpora/{{language}}.npz",
        code=modules("text.py"),
    output:
        f"{RESULTS}/texts/{TEXT}.npz",
    log:
        f"{RESULTS}/logs/text/{TEXT}.log",
    benchmark:
        f"{RESULTS}/benchmarks/text/{TEXT}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory("text"),
        runtime=minutes("text"),
    params:
        split=split_of,
        text=lambda wildcards: parse_text(wildcards.text),
    script:
        "../scripts/text.py"


rule held_out:
    """The test sentences of the inductive setting, with no tags."""
    input:
        gold=f"{RESULTS}/corpora/{{language}}.npz",
        code=modules("held_out.py"),
    output:
        f"{RESULTS}/texts/{{language}}/held_out.npz",
    log:
        f"{RESULTS}/logs/held_out/{{language}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/held_out/{{language}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory("text"),
        runtime=minutes("text"),
    params:
        split=split_of,
    script:
        "../scripts/held_out.py"


rule sample:
    """The training text, with the tags of one labelled sample."""
    input:
        gold=f"{RESULTS}/corpora/{{language}}.npz",
        code=modules("sample.py"),
    output:
        f"{RESULTS}/samples/{SAMPLE}.npz",
    log:
        f"{RESULTS}/logs/sample/{SAMPLE}.log",
    benchmark:
        f"{RESULTS}/benchmarks/sample/{SAMPLE}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory("text"),
        runtime=minutes("text"),
    params:
        split=split_of,
        text=lambda wildcards: parse_text(wildcards.text),
    script:
        "../scripts/sample.py"
