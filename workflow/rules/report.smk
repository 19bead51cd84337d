# The confusion analyses, and the report that shows every table.


include: "../wiring/report.smk"


rule confusions:
    input:
        scored=ROOT / "{experiment}/scored.tsv",
        trials=LAYOUT.trials("{experiment}"),
    output:
        **{name: ROOT / "{experiment}" / f"{name}.tsv" for name in CONFUSION_TABLES},
    log:
        LOGS / "confusions/{experiment}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1500, per_input_gb=30_000),
        runtime=growing(10, per_input_gb=200),
    params:
        job=lambda w: job(
            "confusions.write_confusions",
            sentences=STUDY.experiments[w.experiment].type == "sentences",
            contrasts=STUDY.experiments[w.experiment].analysis.contrasts,
            attributions=STUDY.experiments[w.experiment].analysis.attributions,
            language=LANGUAGE,
            seed=STUDY.seed,
        ),
    script:
        RUN_JOB


rule report:
    input:
        tables=[path for name in STUDY.experiments for path in reported_tables(name)],
        manifests=[LAYOUT.manifest(corpus) for corpus in STUDY.used_corpora()],
        needs=made_files([STUDY.recipe(name) for name in STUDY.experiments]),
    output:
        report=ROOT / "report.html",
        figures=directory(ROOT / "figures"),
    log:
        LOGS / "report.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000, per_input_gb=20_000),
        runtime=growing(10, per_input_gb=100),
    params:
        job=lambda w: job(
            "report.write_report", study=STUDY, watch=stamp(PACKAGE.glob("report/templates/*"))
        ),
    script:
        RUN_JOB
