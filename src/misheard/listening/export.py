"""What a listening test has collected, as tables that may be published.

They hold no token and no outside id.
"""

from sqlite3 import Connection

import pandas as pd

from misheard.listening.tracks import track_summaries

_ANSWERS = """
SELECT listener, position, block, trial, utterance, snr, vocabulary, signal, checksum, reference,
    response, given, response_ms, count(*) - 1 AS replays, count(finished_at) AS whole_plays,
    max(audio) AS audio, min(started_at) AS first_played_at, answered_at, fingerprint, alternatives,
    track, share_correct, set_aside
FROM answers
JOIN presentations USING (listener, position)
JOIN plays USING (listener, position)
JOIN people ON pseudonym = listener
GROUP BY listener, position
ORDER BY number, position
"""


def listening_sheets(connection: Connection) -> dict[str, pd.DataFrame]:
    """Return the answers, and a sheet for each further part that the test has."""
    answers = pd.read_sql(_ANSWERS, connection)
    if answers["track"].isna().all():
        answers = answers.drop(columns=["track", "share_correct"])
    aside, practice = answers.pop("set_aside") == 1, answers["block"] == 0
    tracks = pd.DataFrame(track_summaries(connection))
    further = {
        "tracks": tracks.drop(columns=["snrs_db", "shares_correct"], errors="ignore"),
        "questionnaire": pd.read_sql("SELECT * FROM questionnaire", connection),
        "headphone check": pd.read_sql("SELECT * FROM headphone_trials", connection),
    }
    return {
        "answers": answers[~aside & ~practice],
        "practice": answers[~aside & practice],
        "set aside": answers[aside],
        **{name: sheet for name, sheet in further.items() if len(sheet)},
    }
