"""What the methods say of the audio."""

import numpy as np
import pytest
from planted_studies import study
from pydantic_core import to_jsonable_python

from misheard.jobs.report import read_report
from misheard.study import Study
from misheard.tables import read_tsv, write_tsv


@pytest.mark.parametrize(
    ("rates_hz", "bands_hz", "sampling", "masker"),
    [
        ([16_000], [8000], ", at 16 kHz.", ""),
        ([44_100], [8000], "stored at 44.1 kHz and resampled to 16 kHz.", ""),
        ([8000], [4000], "stored at 8 kHz and resampled", "The masker was low-pass filtered"),
        ([16_000], [4000], ", at 16 kHz.", "to the speech's band, up to 4 kHz,"),
        ([8000, 48_000], [4000, 8000], "stored at 8 and 48 kHz", "For the narrow-band utterances"),
    ],
)
def test_rates_and_bands(sentence_inputs, tmp_path, rates_hz, bands_hz, sampling, masker):
    tables = {path.stem: path for path in sentence_inputs["tables"]}
    trials = read_tsv(tables["trials"])
    turn = trials.groupby("utterance").ngroup() % len(rates_hz)
    trials["rate_hz"] = np.take(rates_hz, turn)
    trials["band_hz"] = np.where(trials["snr"] == "quiet", np.nan, np.take(bands_hz, turn))
    tables["trials"] = tmp_path / "test/trials.tsv"
    write_tsv(trials, tables["trials"])
    report = read_report(list(tables.values()), sentence_inputs["manifests"], study("sentences"))
    assert sampling in report.methods[0]
    assert masker in report.methods[0]
    assert ("low-pass" in report.methods[0]) == bool(masker)


def test_a_study_that_is_passed_to_a_job_keeps_the_defaults_of_closed_sets():
    corpora = {part: {"format": "hillenbrand", "part": part} for part in ("train", "test")}
    experiments = {"vowels": {"type": "closed-set", "corpus": "test", "recognizers": ["asr"]}}
    given = Study(
        study="s",
        corpora=corpora,
        recognizers={"asr": {"corpus": "train"}},
        experiments=experiments,
    )
    ((recognizer, role),) = Study(**to_jsonable_python(given)).recognizers_in("vowels")
    text = recognizer.describe(role, str)
    assert "monophones with at most 8 Gaussians per state" in text
    assert "no mean subtraction" in text
