import planted_studies
import pytest


@pytest.fixture(scope="package")
def sentence_inputs(tmp_path_factory):
    """Three simulated listeners in quiet, and a machine whose errors come in runs."""
    searches = {"responder": "machine", "vocabulary": "24", "snr": "0", "signal": "original"}
    searches |= {"adaptation": "none", "utterances": 40, "search_errors": 10}
    return planted_studies.analyse(
        tmp_path_factory.mktemp("sentences"),
        planted_studies.study("sentences"),
        *planted_studies.sentences(["ann", "ben", "cy"]),
        search_errors=[searches | {"search_error_percent": 25}],
    )
