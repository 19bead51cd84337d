"""The job that turns scored responses into the tables of confusions."""

from functools import partial
from pathlib import Path

from misheard.analysis.confusions.agreement import agreement_table
from misheard.analysis.confusions.attribution import attribution_table
from misheard.analysis.confusions.information import information_table
from misheard.analysis.confusions.matrices import confusion_table, difference_table
from misheard.analysis.confusions.presentations import from_choices, from_sentences
from misheard.jobs.analysis import read_observations, write_tables
from misheard.language.phones import ipa
from misheard.settings.analysis import Basis
from misheard.settings.base import Language
from misheard.tables.declared import read_declared


def write_confusions(
    *, scored: Path, trials: Path, basis: Basis, language: Language, **outputs: Path
) -> None:
    """Write an experiment's confusion matrices, and all that is computed from them."""
    rows, analysis, seed = read_observations(scored, trials, basis), basis.analysis, basis.seed
    if basis.paradigm.is_closed_set:
        heard = from_choices(rows, read_declared(trials))
    else:
        heard = from_sentences(rows, partial(ipa, language=language))
    write_tables(
        outputs,
        basis,
        confusions=confusion_table(heard, seed=seed),
        confusion_differences=difference_table(heard, analysis.contrasts, seed=seed),
        attribution=attribution_table(heard, analysis.attributions, seed=seed),
        information=information_table(heard, seed=seed),
        agreement=agreement_table(heard, analysis.contrasts, seed=seed),
    )
