# The files and settings that go into the analyses.

SCORE_TABLES = ("scores", "breakdown", "contrasts", "psychometric", "gaps")
PROPAGATION_TABLES = ("propagation", "carryover", "carryover_contrasts", "distance")


def analysis_tables(experiment):
    """The files that the analysis of an experiment writes."""
    sentences = STUDY.experiments[experiment].type == "sentences"
    names = SCORE_TABLES + (PROPAGATION_TABLES if sentences else ())
    return [ROOT / experiment / f"{name}.tsv" for name in names]


def scores_job(wildcards):
    experiment = STUDY.experiments[wildcards.experiment]
    return job(
        "analysis.write_scores",
        analysis=experiment.analysis,
        sentences=experiment.type == "sentences",
        awaiting_recognizers=any(
            brought.kind == "recognizer" and not brought.path.exists()
            for brought in experiment.responses
        ),
        seed=STUDY.seed,
    )
