# A rule for each table and figure in prgraph/study/report/registry.py.


include: "report_files.smk"


report: "../report/workflow.rst"


for entry in REPORTS:

    rule:
        name:
            entry.rule
        input:
            tables=measured_tables(entry.needs),
            code=report_code(entry),
        output:
            [f"{RESULTS}/{file}" for file in entry.files if file != entry.shown],
            report(
                f"{RESULTS}/{entry.shown}",
                caption="../report/caption.rst",
                category=f"{entry.kind.name.capitalize()}s",
                labels={"title": entry.title},
            ),
        log:
            f"{RESULTS}/logs/report/{entry.name}_{entry.kind.name}.log",
        wildcard_constraints:
            experiment="|".join(OUTLINE.experiments) or "(?!)",
        localrule: True
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=500,
            runtime=5,
        params:
            function=entry.function,
            save=entry.kind.save,
            arguments=entry.arguments,
            caption=entry.caption.format_map({**config, "experiment": "{experiment}"}),
        script:
            "../scripts/report/render.py"


rule opening:
    input:
        tables=measured_tables(["errors", "corpora"]),
        figures=paper_figures,
        code=modules("report/opening.py"),
    output:
        OPENING,
    log:
        f"{RESULTS}/logs/report/opening.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        task="handwriting" if OUTLINE.paper_languages == [HANDWRITING] else "paper",
        published=lambda wildcards: str(ROOT / "results" / "published"),
    script:
        "../scripts/report/opening.py"
