"""Erasing all that is kept of someone who withdraws.

Their rows go last, so an erasure that was cut off leaves them in the list, to be erased again.
"""

import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from misheard.errors import InputError
from misheard.files.layout import Layout
from misheard.files.text import read_text
from misheard.files.writing import whole_file
from misheard.listening import store
from misheard.listening.database import Database, open_or_create
from misheard.listening.recording import STORE_NAME, Recordings
from misheard.listening.voices import read_prompts, recordings_holding
from misheard.settings.tables import TABLES
from misheard.tables import read_tsv

ERASED = {
    "listener": "their answers and all else that they gave, and the results that hold those",
    "talker": "their recordings, the stimuli of their voice, and all results of each study in "
    "this folder that uses the recordings",
}
AFTERWARDS = (
    "Run snakemake to make the results again, and delete any backups and spreadsheets that you "
    "saved before."
)
_MADE_FOR_THEM_ALONE = """
SELECT checksum FROM presentations WHERE listener = :name AND track IS NOT NULL
EXCEPT SELECT checksum FROM presentations WHERE listener != :name
"""
_OF_UTTERANCE = (
    "(listener, position) IN (SELECT listener, position FROM presentations WHERE utterance = ?)"
)
_BLANKING = (
    f"UPDATE answers SET response = '', given = '' WHERE {_OF_UTTERANCE}",
    f"UPDATE plays SET audio = '' WHERE {_OF_UTTERANCE}",
    f"UPDATE presentations SET utterance = '{store.ERASED}', trial = '', reference = '',"
    " checksum = '', fingerprint = '' WHERE utterance = ?",
)
"""The rows stay, since a listener's count of trials and the course of a track rest on them."""


def require_confirmation(pseudonym: str, typed: str) -> None:
    if typed.strip() != pseudonym:
        raise InputError(f"Nothing was erased. To confirm, type {pseudonym}.")


def erase_listener(database: Database, pseudonym: str) -> None:
    """Delete a listener's rows, the stimuli of their tracks, and all results of the answers."""
    layout, experiment = store.experiment_of(database.path)
    with database.erasing(pseudonym) as connection:
        theirs = {one for (one,) in connection.execute(_MADE_FOR_THEM_ALONE, {"name": pseudonym})}
        _delete(wav for wav in _stimuli(database.path) if wav.stem in theirs)
        _delete(_made_from_answers(layout, experiment))
        logs = layout.root.glob("logs/**/*.log")
        _delete(log for log in logs if _names(log.read_text(errors="replace"), pseudonym))


def erase_talker(recordings: Recordings, pseudonym: str) -> None:
    """Delete a talker's rows and takes, and what any study in this folder has made of them."""
    session = recordings.database.path.resolve()
    theirs = {row["utterance"] for row in read_prompts(session) if row["speaker"] == pseudonym}
    stores = Path().glob(str(store.store_path(Layout("*"), "*")))
    tests = [answers for answers in stores if _may_hold(answers, theirs, session)]
    recordings.set_aside(pseudonym, True)
    folder = session.parent
    with recordings.database.erasing(pseudonym):
        for answers in tests:
            _erase_from_test(answers, theirs)
        # Their voice is in features, models, exported stimuli and the report's examples.
        _delete(set(_results_using(session)))
        _delete([folder / "audio" / pseudonym])
        for table in folder.glob("*.tsv"):
            _drop_lines(table, naming=pseudonym)


def _stimuli(answers: Path) -> Iterator[Path]:
    return answers.parent.glob("audio/**/*.wav")


def _made_from_answers(layout: Layout, experiment: str) -> list[Path]:
    tables = [layout.table(experiment, name) for name in TABLES if name != "trials"]
    others = (f"{experiment}/lexicon.txt", "report.html", "findings.txt", "figures", "sounds")
    return tables + [layout.root / name for name in others]


def _may_hold(answers: Path, utterances: set[str], session: Path) -> bool:
    """Say whether a listening test may have stimuli of some utterances of a recording session.

    Every session has a `talker-01`, who under the same seed even reads the same sentences. Only
    the test's trials tell them apart, by where their audio lies.
    """
    layout, experiment = store.experiment_of(answers)
    trials = layout.trials(experiment)
    if trials.exists() and (sessions := recordings_holding(read_tsv(trials)["audio"])):
        return session in sessions
    dealt = {(row["utterance"], row["reference"]) for row in store.read_dealt(answers)}
    if utterances.isdisjoint(utterance for utterance, _ in dealt):
        return not trials.exists()
    sessions = {
        one.resolve()
        for one in Path().glob(str(Layout("*").collected / "recordings" / STORE_NAME))
        if any((row["utterance"], row["text"]) in dealt for row in read_prompts(one))
    }
    if len(sessions) != 1 and not trials.exists():
        raise InputError(
            f"Nothing was erased, as it is unclear whose recordings were played in "
            f"{answers.parent}. Run snakemake on the study {layout.root.name}, and erase again."
        )
    return sessions == {session}


def _erase_from_test(answers: Path, utterances: set[str]) -> None:
    """Delete the stimuli of some utterances, and blank all that listeners' rows say of them."""
    dealt = store.read_dealt(answers)
    known = {row["checksum"]: row["utterance"] for row in dealt}
    layout, experiment = store.experiment_of(answers)
    if layout.trials(experiment).exists():
        known |= dict(read_tsv(layout.trials(experiment))[["checksum", "utterance"]].to_numpy())
    # A stimulus that nobody was dealt and no trial names may be theirs, and is of no use.
    others = {checksum for checksum, utterance in known.items() if utterance not in utterances}
    _delete(wav for wav in _stimuli(answers) if wav.stem not in others)
    if was_dealt := utterances.intersection(row["utterance"] for row in dealt):
        with open_or_create(answers, store.FORMAT).scrubbing() as connection:
            for statement in _BLANKING:
                connection.executemany(statement, [(one,) for one in was_dealt])


def _results_using(session: Path) -> Iterator[Path]:
    """Yield the results of each study that has takes of a recording session in a corpus."""
    for manifest in Path().glob(str(Layout("*").manifest("*"))):
        if session in recordings_holding(read_tsv(manifest)["audio"]):
            yield manifest.parents[2]


def _drop_lines(table: Path, *, naming: str) -> None:
    """The table may have been edited, so nothing is assumed of its columns."""
    lines = read_text(table).splitlines(keepends=True)
    kept = [line for line in lines if not _names(line, naming)]
    if kept != lines:
        with whole_file(table) as partial:
            partial.write_text("".join(kept), encoding="utf-8")


def _names(text: str, pseudonym: str) -> bool:
    return bool(re.search(rf"\b{pseudonym}\b", text))


def _delete(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir():
            shutil.rmtree(path.resolve())
        path.unlink(missing_ok=True)
