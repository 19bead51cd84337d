"""What makes the GMM-HMM better in noise, in a tiny study on synthetic speech."""

import shutil

import pytest
from running import SMALL, Workspace


@pytest.fixture(scope="module")
def wer(tmp_path_factory, speech):
    """Word error rates by recognizer, SNR and adaptation."""
    study = Workspace(tmp_path_factory.mktemp("robustness"))
    shutil.copytree(speech, study.folder / "speech")
    multi = {"corpus": "train", "training": SMALL, "condition": "multi", "adaptation": "none"}
    # Synthetic voices fit so sharply or so badly that paths stray far.
    multi["decoding"] = {"beam": 500}
    study.config["recognizers"]["multi"] = multi | {"training_snrs": ["quiet", 20, 10]}
    study.config["experiments"]["null-grammar"] |= {
        "snrs": [10, "quiet", 20],
        "recognizers": ["triphone", "multi"],
    }
    study.run("results/tiny/null-grammar/scores.tsv")
    names = study.config["recognizers"]
    return {name: study.rates("null-grammar", name).droplevel("signal") for name in names}


def test_adaptation_helps_in_noise(wer):
    assert wer["triphone"]["10", "mllr"] < 0.7 * wer["triphone"]["10", "none"]


def test_training_in_noise_helps_in_noise_and_still_serves_in_quiet(wer):
    assert wer["multi"]["10", "none"] < 0.5 * wer["triphone"]["10", "none"]
    assert wer["multi"]["quiet", "none"] < 30
