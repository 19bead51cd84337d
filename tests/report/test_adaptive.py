"""The report of listeners who followed adaptive tracks."""

import numpy as np
import pandas as pd
import pytest
from planted_studies import analyse, maskers, sentences, study

from misheard.jobs.report import read_report
from misheard.report.blocks import Picture

SNRS = ["7", "0", "-7", "-14"]


def on_tracks(scored):
    """Move the listeners' SNRs a little off the grid."""
    heard = (scored["kind"] == "listener").to_numpy()
    moved = scored["snr"][heard].astype(float) + np.resize([-0.5, 0.25, 0], heard.sum())
    return pd.concat([scored[~heard], scored[heard].assign(snr=moved, adaptive="yes")])


def chapter(folder, settings, manifest, scored):
    (found,) = read_report(**analyse(folder, settings, manifest, scored), study=settings).chapters
    return found


def test_tracks_are_set_against_a_recognizer_at_fixed_snrs(tmp_path):
    manifest, scored = maskers({("machine", "original"): -1, ("ann", "original"): -6}, SNRS)
    found = chapter(tmp_path, study("closed-set", snrs=SNRS), manifest, on_tracks(scored))
    contrast = pd.read_csv(tmp_path / "test/threshold_contrasts.tsv", sep="\t").iloc[0]
    assert contrast["srt_difference_db"] == pytest.approx(5, abs=1.2)
    assert "on adaptive tracks" in str(found.findings)
    assert "is lowest for listeners" in found.opening[0]
    blocks = (block for section in found.sections for block in section.blocks)
    (curves,) = (one for one in blocks if isinstance(one, Picture) and one.name == "psychometric")
    assert len(curves.draw(curves.data).axes[0].get_xticks()) < 10


def test_sentences_on_tracks_need_no_recognizer(tmp_path):
    manifest, scored = sentences([])
    heard = scored.query("adaptation == 'none' and snr != 'quiet'")
    heard = on_tracks(heard.assign(responder="ann", kind="listener"))
    found = chapter(tmp_path, study("sentences", recognizers=[]), manifest, heard)
    assert "The speech reception threshold" in str(found.findings)
    assert found.opening[0].startswith("The SNR for 50% correct is")
