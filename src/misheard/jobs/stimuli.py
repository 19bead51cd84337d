"""Jobs that lay out trials, measure a corpus's spectrum and write stimuli."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd

from misheard.audio.mixing import as_float
from misheard.audio.noise import SPECTRUM_HZ, energy_spectrum
from misheard.audio.reading import write_wav
from misheard.errors import InputError
from misheard.runtime.parallel import map_in_order
from misheard.runtime.progress import progress
from misheard.scoring.presented import with_alternatives
from misheard.settings.base import QUIET, Signal, Snr
from misheard.settings.conditions import STIMULUS
from misheard.settings.paradigms import CLOSED_SET
from misheard.settings.stimuli import Design
from misheard.stimuli.identity import IDENTITY, identity
from misheard.stimuli.recipe import Recipe
from misheard.stimuli.rendering import Renderer
from misheard.stimuli.steps.noise import Noise
from misheard.stimuli.talkers import refuse_shared_talkers
from misheard.stimuli.trials import assign_snrs, build_trials, require_closed_sets
from misheard.tables import read_tsv, write_tsv

log = logging.getLogger(__name__)

_MEASURED = [*IDENTITY, "achieved_snr_db", "attenuation_db", "band_hz"]


def write_trials(
    *,
    manifest: Path,
    trials: Path,
    design: Design,
    recipe: Recipe,
    threads: int,
    experiment_type: str = "sentences",
    training_manifests: tuple[Path, ...] = (),
    training_talkers: tuple[str, ...] = (),
) -> None:
    """Write an experiment's trials, each with the checksum and the achieved SNR of its stimulus."""
    utterances = read_tsv(manifest)
    for talkers in (training_talkers, *(read_tsv(path)["speaker"] for path in training_manifests)):
        refuse_shared_talkers(utterances["speaker"], talkers)
    table = build_trials(utterances, design).drop(columns=_MEASURED, errors="ignore")
    if experiment_type == CLOSED_SET.type:
        require_closed_sets(table, "test")
        table = with_alternatives(table, {}, CLOSED_SET)
    log.info("%d of %d utterances are tested.", table["utterance"].nunique(), len(utterances))
    renderer = Renderer(recipe)

    def measure(row: dict[str, str]) -> list[object]:
        stimulus = renderer.render(row, row["snr"], row["signal"])
        found = (*identity(stimulus.samples).values(), stimulus.achieved_snr_db)
        return [*(row[key] for key in STIMULUS), *found, stimulus.attenuation_db, stimulus.band_hz]

    stimuli = table.drop_duplicates(STIMULUS).to_dict("records")
    measured = progress(map_in_order(measure, stimuli, threads=threads), "Stimuli", len(stimuli))
    write_tsv(table.merge(pd.DataFrame(list(measured), columns=STIMULUS + _MEASURED)), trials)


def write_spectrum(*, manifest: Path, spectrum: Path, threads: int) -> None:
    """Write the long-term spectrum of a corpus whose utterances all have the same level."""
    rows = read_tsv(manifest).to_dict("records")
    renderer = Renderer(Recipe.of(Noise()))
    spectra = map_in_order(
        lambda row: energy_spectrum(as_float(renderer.render(row, QUIET).samples)),
        rows,
        threads=threads,
    )
    energy = np.asarray(sum(progress(spectra, "Spectrum", len(rows))))
    density_db = 10 * np.log10(energy / energy.sum() / SPECTRUM_HZ[1] + 1e-20)
    write_tsv(pd.DataFrame({"frequency_hz": SPECTRUM_HZ, "density_db": density_db}), spectrum)


def write_stimulus(
    *, manifest: Path, wav: Path, recipe: Recipe, utterance: str, snr: Snr, signal: Signal
) -> None:
    """Write one stimulus as a WAV file."""
    rows = {row["utterance"]: row for row in read_tsv(manifest).to_dict("records")}
    if utterance not in rows:
        raise InputError(f"{manifest} has no utterance {utterance}")
    row = rows[utterance]
    if recipe.levelling.type == "premixed" and assign_snrs(pd.DataFrame([row]), [snr]).empty:
        raise InputError(f"utterance {utterance} is premixed at SNR {row['snr']}, not {snr}")
    stimulus = Renderer(recipe).render(row, snr, signal)
    write_wav(wav, stimulus.samples)
    log.info("Checksum %s, achieved SNR %.3f dB.", stimulus.checksum, stimulus.achieved_snr_db)
