# The committed results. These rules declare no output: Snakemake deletes a job's outputs before it
# starts and again if it fails, and a rule without any runs whenever it is asked for.


rule publish:
    """Copy this run's tables and figures to results/published/<name>/, with their provenance."""
    input:
        files=measured_tables() + report_files(),
        intermediate=intermediate_files(),
        code=modules("report/publish.py"),
    log:
        f"{RESULTS}/logs/report/publish.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        results=lambda wildcards, input: str(Path(input.files[0]).parents[1]),
        source=lambda wildcards: str(ROOT),
        published=f"results/published/{config['name']}",
    script:
        "../scripts/report/publish.py"


rule figures:
    """Redraw every published table and figure from the published CSV files."""
    input:
        code=modules("report/figures.py"),
    log:
        f"{RESULTS}/logs/report/figures.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        published="results/published",
    script:
        "../scripts/report/figures.py"


rule verify:
    """Compare this run's errors with the published ones, and fail on a difference."""
    input:
        fresh=verified_tables(),
        reference=published_tables,
        intermediate=intermediate_files(),
        code=modules("report/verify.py"),
    log:
        f"{RESULTS}/logs/report/verify.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        published=lambda wildcards, input: str(Path(input.reference[0]).parents[1]),
        tolerance=config["tolerance"],
    script:
        "../scripts/report/verify.py"
