"""The job that turns scored responses into the tables of confusions."""

import logging
from functools import partial
from pathlib import Path

from misheard.analysis.confusions.agreement import agreement_table
from misheard.analysis.confusions.attribution import attribution_table
from misheard.analysis.confusions.information import information_table
from misheard.analysis.confusions.matrices import confusion_table, difference_table
from misheard.analysis.confusions.presentations import from_choices, from_sentences
from misheard.analysis.grouping.observations import observations
from misheard.language.phones import ipa
from misheard.settings.analysis import Attribution, Contrast
from misheard.settings.base import Language
from misheard.tables import read_tsv, write_tsv

log = logging.getLogger(__name__)


def write_confusions(
    *,
    scored: Path,
    trials: Path,
    confusions: Path,
    confusion_differences: Path,
    attribution: Path,
    information: Path,
    agreement: Path,
    sentences: bool,
    contrasts: dict[str, Contrast],
    attributions: dict[str, Attribution],
    language: Language,
    seed: int,
) -> None:
    """Write an experiment's confusion matrices, and all that is computed from them."""
    trial_table = read_tsv(trials)
    rows = observations(read_tsv(scored), trial_table)
    if sentences:
        heard = from_sentences(rows, partial(ipa, language=language))
    else:
        heard = from_choices(rows, trial_table)
    log.info("Counting confusions in %d responses.", len(heard.rows))
    write_tsv(confusion_table(heard, seed=seed), confusions)
    write_tsv(difference_table(heard, contrasts, seed=seed), confusion_differences)
    write_tsv(attribution_table(heard, attributions, seed=seed), attribution)
    write_tsv(information_table(heard, seed=seed), information)
    write_tsv(agreement_table(heard, contrasts, seed=seed), agreement)
