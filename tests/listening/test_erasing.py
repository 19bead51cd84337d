"""Erasing someone leaves no trace of them. The people here are simulated."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from listening_studies import (
    TOKEN,
    Client,
    consenting,
    invite,
    prepare,
    query,
    scored,
    start,
    stored_answers,
    take_test,
)
from typer.testing import CliRunner

from misheard.cli import app
from misheard.listening.opening import open_test
from misheard.listening.recording import Recordings
from misheard.settings.base import Language
from misheard.settings.listening import Recording
from misheard.tables import read_tsv, write_tsv


def erase(activity, pseudonym, confirmation=None):
    path, confirmation = f"experimenter/{activity.name}/erasure", confirmation or pseudonym
    return Client(activity, TOKEN).post(path, pseudonym=pseudonym, confirmation=confirmation)


def holders(*traces):
    """List the files whose name or bytes hold any of the traces."""
    files = (path for path in Path().rglob("*") if path.is_file())
    pattern = re.compile("|".join(traces).encode())
    return [path for path in files if pattern.search(bytes(path) + path.read_bytes())]


def stimuli(test):
    return {wav.stem for wav in test.database.path.parent.rglob("*.wav")}


def test_a_listener_is_erased_from_the_store_its_free_pages_the_audio_and_the_results():
    listening = {"adaptive": {"trials": 4}, "questionnaire": {"town": "Where do you live?"}}
    listening |= {"online": {"listeners": 2, "id_parameter": "id"}, "headphone_check": False}
    study = prepare("sentences", listening=listening | {"equalisation": {1000: 3}})
    test, tokens = open_test(study, "test"), []
    for outside_id, typed in (("withdrawer", "KNIFE pHoNe"), ("stayer", "owls bread kites night")):
        tokens.append(test.enrolment.enrol({"id": outside_id}, "0" * 32, "192.0.2.1"))
        listener = Client(test, tokens[-1])
        listener.post("questionnaire", answers={"town": f"{outside_id}ville"})
        take_test(test, listener, lambda _, typed=typed: {"text": typed})
    with closing(sqlite3.connect(test.database.path)) as connection:
        connection.executescript(  # As an earlier release, or another program, may have left them.
            "PRAGMA secure_delete = OFF; CREATE TABLE old AS SELECT * FROM answers; DROP TABLE old"
        )
    scored(study)
    (study.layout.root / "report.html").write_text("listener-01")
    others = stored_answers().query("responder == 'listener-02'").reset_index(drop=True)
    traces = ("listener-01", "withdrawer", "KNIFE pHoNe", tokens[0])

    assert "Nothing was erased" in erase(test, "listener-01", "yes").json["error"]
    assert len(holders(*traces)) > 2 and stimuli(test) > set(others["checksum"])
    assert erase(test, "listener-01").status_code == 200
    assert holders(*traces) == []
    assert stimuli(test) == set(others["checksum"])
    assert stored_answers().equals(others)
    assert Client(test, tokens[0]).get("state").status_code == 403
    assert len(scored(study)) == 4
    invite(test)
    assert list(query(test, "SELECT * FROM people")["pseudonym"]) == ["listener-02", "listener-03"]


@pytest.fixture
def recordings():
    settings = Recording(vocabularies=[50], snrs=["quiet"], sentences=1)
    recordings = Recordings(Path("collected/voices/recordings"), settings, Language(), 1)
    bursts = (np.sin(np.arange(16_000) / 5) * (np.arange(16_000) < 8000) / 4).astype("<f4")
    for talker in (consenting(recordings), consenting(recordings)):
        for gain in (1, 0.5):
            take = talker.post("take?position=1&sample_rate_hz=16000", (gain * bursts).tobytes())
        talker.post("keep", position=1, take=take.json["take"])
    return recordings


def test_a_talker_is_erased_with_their_audio_and_all_that_was_made_of_it(recordings):
    corpus = read_tsv(recordings.corpus_table)
    write_tsv(corpus.assign(age=["sixty-one", "twenty"]), recordings.corpus_table)
    corrected = corpus[["utterance"]].assign(text=["kites fly high", "bread is warm"])
    study = prepare("sentences", items=corrected.to_dict("records"))
    folder = recordings.corpus_table.parent.absolute()
    write_tsv(
        corpus.assign(audio=[folder / one for one in corpus["audio"]]),
        study.layout.manifest("tones"),
    )
    trials, test = read_tsv(study.layout.trials("test")), open_test(study, "test")
    take_test(test, consenting(test), lambda trial: {"text": trial["reference"]})
    unrelated = Path("results/unrelated/corpora/speech/manifest.tsv")
    write_tsv(corpus.assign(audio="elsewhere.wav")[["audio"]], unrelated)

    assert erase(recordings, "talker-01").status_code == 200
    assert holders("talker-01", "sixty-one", corpus["text"][0], "kites fly") == []
    assert stimuli(test) == set(trials.query("utterance == 'talker-02-001'")["checksum"])
    assert list(read_tsv(recordings.corpus_table)["speaker"]) == ["talker-02"]
    assert len(list(folder.rglob("*.wav"))) == 2
    assert holders("twenty") and unrelated.exists()
    trials.query("utterance == 'talker-02-001'").pipe(write_tsv, study.layout.trials("test"))
    assert list(stored_answers()["response"]) == ["bread is warm"]


@pytest.mark.parametrize("name", ["talker-03", "..", "."])
def test_a_name_that_is_nobodys_erases_nothing(recordings, name):
    before = holders("talker")
    assert "There is no" in erase(recordings, name).json["error"]
    assert holders("talker") == before


def test_the_command_erases_once_it_is_confirmed_and_needs_no_corpus(recordings):
    consenting(start("closed-set"))
    shutil.copytree("collected/tiny/listening", "collected/voices/listening")
    shutil.rmtree("collected/tiny")
    Path("voices.yaml").write_text("study: voices")
    for pseudonym in ("listener-01", "talker-02"):
        for typed, is_kept in (("y", True), (pseudonym, False)):
            CliRunner().invoke(app, ["erase", "voices.yaml", pseudonym], input=typed)
            assert bool(holders(pseudonym)) == is_kept
