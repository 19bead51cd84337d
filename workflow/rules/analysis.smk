# From scored responses to the tables of statistics, and to the report that shows them.

from misheard.wiring import analysis


use rule job as scores with:
    input:
        PLAN.inputs(analysis.scores),
    output:
        **tables(*analysis.SCORE_TABLES),
    log:
        LOGS / "scores/{experiment}.log",
    resources:
        mem_mb=growing(1500, per_input_gb=20_000),
        runtime=growing(10, per_input_gb=200),
    params:
        job=PLAN.params(analysis.scores),


use rule job as propagation with:
    input:
        PLAN.inputs(analysis.propagation),
    output:
        **tables(*analysis.PROPAGATION_TABLES),
    log:
        LOGS / "propagation/{experiment}.log",
    wildcard_constraints:
        experiment=experiments_of("sentences"),
    resources:
        mem_mb=growing(1500, per_input_gb=20_000),
        runtime=growing(10, per_input_gb=200),
    params:
        job=PLAN.params(analysis.propagation),


use rule job as confusions with:
    input:
        PLAN.inputs(analysis.confusions),
    output:
        **tables(*analysis.CONFUSION_TABLES),
    log:
        LOGS / "confusions/{experiment}.log",
    resources:
        mem_mb=growing(1500, per_input_gb=30_000),
        runtime=growing(10, per_input_gb=200),
    params:
        job=PLAN.params(analysis.confusions),


use rule job as diagnostics with:
    input:
        PLAN.inputs(analysis.diagnostics),
    output:
        **tables(*analysis.DIAGNOSTIC_TABLES),
    log:
        LOGS / "diagnostics/{experiment}.log",
    params:
        job=PLAN.params(analysis.diagnostics),


use rule job as report with:
    input:
        PLAN.inputs(analysis.report),
    output:
        report=ROOT / "report.html",
        figures=directory(ROOT / "figures"),
    log:
        LOGS / "report.log",
    resources:
        mem_mb=growing(2000, per_input_gb=20_000),
        runtime=growing(10, per_input_gb=100),
    params:
        job=PLAN.params(analysis.report),
