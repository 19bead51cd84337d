import shutil

import pytest
from running import Workspace, speak_sentences


@pytest.fixture(scope="session")
def speech(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speech")
    speak_sentences(folder)
    return folder


@pytest.fixture
def workspace(tmp_path, speech):
    """The tiny study on synthetic speech, not yet run."""
    folder = tmp_path / "étude no 1"
    shutil.copytree(speech, folder / "speech")
    return Workspace(folder)
