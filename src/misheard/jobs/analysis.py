"""Jobs that turn scored responses into tables of statistics."""

import logging
from pathlib import Path

from misheard.analysis.accuracy.contrasts import contrast_table
from misheard.analysis.accuracy.gaps import gap_table
from misheard.analysis.accuracy.psychometric import psychometric_table
from misheard.analysis.accuracy.scores import breakdown_table, score_table
from misheard.analysis.grouping.observations import observations
from misheard.analysis.propagation.adjacency import with_adjacency
from misheard.analysis.propagation.carryover import (
    carryover_contrast_table,
    carryover_table,
    distance_table,
)
from misheard.analysis.propagation.literal import propagation_table
from misheard.errors import InputError
from misheard.language.lexicon import read_lexicon
from misheard.settings.analysis import Analysis, Contrast
from misheard.study.selections import misspelt_responders
from misheard.tables import read_tsv, write_tsv

log = logging.getLogger(__name__)


def write_scores(
    *,
    scored: Path,
    trials: Path,
    scores: Path,
    breakdown: Path,
    contrasts: Path,
    psychometric: Path,
    gaps: Path,
    analysis: Analysis,
    sentences: bool,
    awaiting_recognizers: bool,
    seed: int,
) -> None:
    """Write the tables that every experiment has."""
    by = analysis.by
    rows = observations(read_tsv(scored), read_tsv(trials), by)
    if not awaiting_recognizers:
        recognizers = set(rows["responder"][rows["kind"] == "recognizer"])
        if problem := next(misspelt_responders(analysis, recognizers), None):
            raise InputError(problem)
    log.info("Analysing %d responses.", len(rows))
    write_tsv(score_table(rows, sentences=sentences, seed=seed), scores)
    write_tsv(breakdown_table(rows, by, sentences=sentences, seed=seed), breakdown)
    write_tsv(contrast_table(rows, analysis.contrasts, seed=seed), contrasts)
    write_tsv(psychometric_table(rows, seed=seed), psychometric)
    write_tsv(gap_table(rows, analysis.contrasts, seed=seed), gaps)


def write_propagation(
    *,
    scored: Path,
    trials: Path,
    vocabularies: list[Path],
    propagation: Path,
    carryover: Path,
    carryover_contrasts: Path,
    distance: Path,
    sizes: list[int],
    contrasts: dict[str, Contrast],
    seed: int,
) -> None:
    """Write the paper's propagation test and the sound ones."""
    rows = observations(read_tsv(scored), read_tsv(trials))
    log.info("Testing propagation in %d responses.", len(rows))
    write_tsv(propagation_table(rows), propagation)
    words = {
        str(size): [variants[0] for variants in read_lexicon(path).values()]
        for size, path in zip(sizes, vocabularies, strict=True)
    }
    counted = with_adjacency(rows, words, seed=seed)
    write_tsv(carryover_table(counted, seed=seed), carryover)
    write_tsv(carryover_contrast_table(counted, contrasts, seed=seed), carryover_contrasts)
    write_tsv(distance_table(counted, seed=seed), distance)
