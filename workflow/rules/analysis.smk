"""From scored responses to the tables of statistics."""

COMMON_TABLES = ("scores", "breakdown", "contrasts", "psychometric", "gaps")
PROPAGATION_TABLES = ("propagation", "carryover", "carryover_contrasts", "distance")


def analysis_tables(experiment):
    """The files that the analysis of an experiment writes."""
    sentences = STUDY.experiments[experiment].type == "sentences"
    names = COMMON_TABLES + (PROPAGATION_TABLES if sentences else ())
    return [ROOT / experiment / f"{name}.tsv" for name in names]
