# Tables and figures derived from the measured tables, with their captions for `snakemake --report`.


include: "report_files.smk"


report: "../report/workflow.rst"


REPORT_FILES = report_files()


rule relative_gain_table:
    input:
        errors=f"{RESULTS}/tables/errors.csv",
        corpora=f"{RESULTS}/tables/corpora.csv",
        code=modules("report/relative_gain_table.py"),
    output:
        multiext(f"{RESULTS}/tables/relative_gain", ".csv", ".md", ".tex"),
        report(
            f"{RESULTS}/report/relative_gain.html",
            caption="../report/relative_gain_table.rst",
            category="Tables",
            labels={"title": "Errors and relative gain"},
        ),
    log:
        f"{RESULTS}/logs/report/relative_gain_table.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/report/relative_gain_table.py"


rule comparisons_table:
    input:
        errors=f"{RESULTS}/tables/errors.csv",
        corpora=f"{RESULTS}/tables/corpora.csv",
        code=modules("report/comparisons_table.py"),
    output:
        multiext(f"{RESULTS}/tables/comparisons", ".csv", ".md"),
        report(
            f"{RESULTS}/report/comparisons.html",
            caption="../report/comparisons_table.rst",
            category="Tables",
            labels={"title": "Paired comparisons"},
        ),
    log:
        f"{RESULTS}/logs/report/comparisons_table.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/report/comparisons_table.py"


rule seen_unseen_table:
    input:
        errors=f"{RESULTS}/tables/errors.csv",
        corpora=f"{RESULTS}/tables/corpora.csv",
        code=modules("report/seen_unseen_table.py"),
    output:
        f"{RESULTS}/tables/seen_unseen.md",
        report(
            f"{RESULTS}/report/seen_unseen.html",
            caption="../report/seen_unseen_table.rst",
            category="Tables",
            labels={"title": "Seen and unseen words"},
        ),
    log:
        f"{RESULTS}/logs/report/seen_unseen_table.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/report/seen_unseen_table.py"


rule confusions_table:
    input:
        confusions=f"{RESULTS}/tables/confusions.csv",
        code=modules("report/confusions_table.py"),
    output:
        f"{RESULTS}/tables/confusions.md",
        report(
            f"{RESULTS}/report/confusions.html",
            caption="../report/confusions_table.rst",
            category="Tables",
            labels={"title": "Confusions per tag"},
        ),
    log:
        f"{RESULTS}/logs/report/confusions_table.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/report/confusions_table.py"


rule sentences_to_match_table:
    input:
        errors=f"{RESULTS}/tables/errors.csv",
        experiments=f"{RESULTS}/tables/experiments.csv",
        corpora=f"{RESULTS}/tables/corpora.csv",
        code=modules("report/sentences_to_match_table.py"),
    output:
        multiext(f"{RESULTS}/tables/sentences_to_match", ".csv", ".md"),
        report(
            f"{RESULTS}/report/sentences_to_match.html",
            caption="../report/sentences_to_match_table.rst",
            category="Tables",
            labels={"title": "Sentences that CRFsuite needs"},
        ),
    log:
        f"{RESULTS}/logs/report/sentences_to_match_table.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/report/sentences_to_match_table.py"


rule experiment_table:
    input:
        experiments=f"{RESULTS}/tables/experiments.csv",
        corpora=f"{RESULTS}/tables/corpora.csv",
        code=modules("report/experiment_table.py"),
    output:
        f"{RESULTS}/tables/{{experiment}}.md",
        report(
            f"{RESULTS}/report/{{experiment}}.html",
            caption="../report/experiment_table.rst",
            category="Tables",
            labels={"title": "Experiment: {experiment}"},
        ),
    log:
        f"{RESULTS}/logs/report/{{experiment}}_table.log",
    wildcard_constraints:
        experiment=experiment_pattern(),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/report/experiment_table.py"


rule errors_figure:
    input:
        errors=f"{RESULTS}/tables/errors.csv",
        corpora=f"{RESULTS}/tables/corpora.csv",
        code=modules("report/errors_figure.py"),
    output:
        report(
            f"{RESULTS}/figures/errors.png",
            caption="../report/errors_figure.rst",
            category="Figures",
            labels={"title": "Error per language"},
        ),
        f"{RESULTS}/figures/errors.pdf",
    log:
        f"{RESULTS}/logs/report/errors_figure.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/report/errors_figure.py"


rule relative_gain_figure:
    input:
        errors=f"{RESULTS}/tables/errors.csv",
        corpora=f"{RESULTS}/tables/corpora.csv",
        code=modules("report/relative_gain_figure.py"),
    output:
        report(
            f"{RESULTS}/figures/relative_gain.png",
            caption="../report/relative_gain_figure.rst",
            category="Figures",
            labels={"title": "Relative gain"},
        ),
        f"{RESULTS}/figures/relative_gain.pdf",
    log:
        f"{RESULTS}/logs/report/relative_gain_figure.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/report/relative_gain_figure.py"


rule convergence_figure:
    input:
        convergence=f"{RESULTS}/tables/convergence.csv",
        code=modules("report/convergence_figure.py"),
    output:
        report(
            f"{RESULTS}/figures/convergence.png",
            caption="../report/convergence_figure.rst",
            category="Figures",
            labels={"title": "Convergence"},
        ),
        f"{RESULTS}/figures/convergence.pdf",
    log:
        f"{RESULTS}/logs/report/convergence_figure.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/report/convergence_figure.py"


rule learning_curve_figure:
    input:
        experiments=f"{RESULTS}/tables/experiments.csv",
        code=modules("report/learning_curve_figure.py"),
    output:
        report(
            f"{RESULTS}/figures/learning_curve.png",
            caption="../report/learning_curve_figure.rst",
            category="Figures",
            labels={"title": "Learning curves"},
        ),
        f"{RESULTS}/figures/learning_curve.pdf",
    log:
        f"{RESULTS}/logs/report/learning_curve_figure.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/report/learning_curve_figure.py"


rule sensitivity_figure:
    input:
        experiments=f"{RESULTS}/tables/experiments.csv",
        code=modules("report/sensitivity_figure.py"),
    output:
        report(
            f"{RESULTS}/figures/sensitivity.png",
            caption="../report/sensitivity_figure.rst",
            category="Figures",
            labels={"title": "Sensitivity"},
        ),
        f"{RESULTS}/figures/sensitivity.pdf",
    log:
        f"{RESULTS}/logs/report/sensitivity_figure.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/report/sensitivity_figure.py"


rule neighbourhood_figure:
    input:
        vertices=f"{RESULTS}/tables/neighbourhood_vertices.csv",
        edges=f"{RESULTS}/tables/neighbourhood_edges.csv",
        code=modules("report/neighbourhood_figure.py"),
    output:
        report(
            f"{RESULTS}/figures/neighbourhood.png",
            caption="../report/neighbourhood_figure.rst",
            category="Figures",
            labels={"title": "Neighbourhood of a word"},
        ),
        f"{RESULTS}/figures/neighbourhood.pdf",
    log:
        f"{RESULTS}/logs/report/neighbourhood_figure.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/report/neighbourhood_figure.py"


rule label_efficiency_figure:
    input:
        errors=f"{RESULTS}/tables/errors.csv",
        experiments=f"{RESULTS}/tables/experiments.csv",
        corpora=f"{RESULTS}/tables/corpora.csv",
        code=modules("report/label_efficiency_figure.py"),
    output:
        report(
            f"{RESULTS}/figures/label_efficiency.png",
            caption="../report/label_efficiency_figure.rst",
            category="Figures",
            labels={"title": "Label efficiency"},
        ),
        f"{RESULTS}/figures/label_efficiency.pdf",
    log:
        f"{RESULTS}/logs/report/label_efficiency_figure.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/report/label_efficiency_figure.py"
