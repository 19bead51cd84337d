-- A store of recordings in format version 1. Its people are simulated.
PRAGMA application_id = 1836279890;
PRAGMA user_version = 1;
CREATE TABLE people (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    pseudonym TEXT NOT NULL UNIQUE,
    token TEXT NOT NULL UNIQUE,
    created_at TEXT NOT NULL,
    consented_at TEXT,
    consent TEXT,
    settings TEXT,
    set_aside INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE prompts (
    speaker TEXT NOT NULL REFERENCES people (pseudonym) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    utterance TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL,
    vocabulary TEXT NOT NULL,
    snr TEXT NOT NULL,
    kept TEXT,
    done_at TEXT,
    PRIMARY KEY (speaker, position)
);
CREATE TABLE takes (
    utterance TEXT NOT NULL REFERENCES prompts (utterance) ON DELETE CASCADE,
    checksum TEXT NOT NULL,
    audio TEXT NOT NULL,
    sample_rate_hz INTEGER NOT NULL,
    duration_s REAL NOT NULL,
    problem TEXT NOT NULL,
    recorded_at TEXT NOT NULL,
    PRIMARY KEY (utterance, checksum)
);
CREATE TABLE written_tables (
    checksum TEXT NOT NULL
);
INSERT INTO people VALUES
    (1, 'talker-01', 'token-of-talker-01', '2026-01-05T10:00:00.000+00:00', '2026-01-05T10:00:00.000+00:00', 'I agree.', '{}', 0);
INSERT INTO prompts VALUES
    ('talker-01', 1, 'talker-01-001', 'owls hunt mice', '1000', '-10', 'b', '2026-01-05T10:00:00.000+00:00'),
    ('talker-01', 2, 'talker-01-002', 'bread is warm', '2000', 'quiet', NULL, NULL);
INSERT INTO takes VALUES
    ('talker-01-001', 'a', 'audio/talker-01/a.wav', 48000, 2.5, 'clipped', '2026-01-05T10:00:00.000+00:00'),
    ('talker-01-001', 'b', 'audio/talker-01/b.wav', 48000, 2.4, '', '2026-01-05T10:00:00.000+00:00');
