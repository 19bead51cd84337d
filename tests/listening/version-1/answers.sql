-- A store of listeners' answers in format version 1. Its people are simulated.
PRAGMA application_id = 1836279884;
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
CREATE TABLE rotations (
    listener TEXT PRIMARY KEY REFERENCES people (pseudonym) ON DELETE CASCADE,
    rotation INTEGER NOT NULL
);
CREATE TABLE presentations (
    listener TEXT NOT NULL REFERENCES people (pseudonym) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    block INTEGER NOT NULL,
    trial TEXT NOT NULL,
    utterance TEXT NOT NULL,
    snr TEXT NOT NULL,
    vocabulary TEXT NOT NULL,
    signal TEXT NOT NULL,
    checksum TEXT NOT NULL,
    reference TEXT NOT NULL,
    PRIMARY KEY (listener, position)
);
CREATE TABLE plays (
    listener TEXT NOT NULL,
    position INTEGER NOT NULL,
    audio TEXT NOT NULL,
    started_at TEXT NOT NULL,
    finished_at TEXT,
    FOREIGN KEY (listener, position) REFERENCES presentations ON DELETE CASCADE
);
CREATE INDEX plays_of_presentation ON plays (listener, position);
CREATE TABLE answers (
    listener TEXT NOT NULL,
    position INTEGER NOT NULL,
    response TEXT NOT NULL,
    given TEXT NOT NULL,
    response_ms INTEGER,
    answered_at TEXT NOT NULL,
    PRIMARY KEY (listener, position),
    FOREIGN KEY (listener, position) REFERENCES presentations ON DELETE CASCADE
);
INSERT INTO people VALUES
    (1, 'listener-01', 'token-of-listener-01', '2026-01-05T10:00:00.000+00:00', '2026-01-05T10:00:00.000+00:00', 'I agree.', '{}', 0),
    (2, 'listener-02', 'token-of-listener-02', '2026-01-05T10:00:00.000+00:00', '2026-01-05T10:00:00.000+00:00', 'I agree.', '{}', 1);
INSERT INTO rotations VALUES ('listener-01', 0), ('listener-02', 1);
INSERT INTO presentations VALUES
    ('listener-01', 1, 0, 'item1/snrquiet/vocab17', 'item1', 'quiet', '17', 'original', '0000000000000001', 'bread is warm'),
    ('listener-01', 2, 1, 'item0/snrquiet/vocab17', 'item0', 'quiet', '17', 'original', '0000000000000002', 'owls hunt mice'),
    ('listener-01', 3, 2, 'item2/snr0/vocab17', 'item2', '0', '17', 'original', '0000000000000003', 'kites fly high'),
    ('listener-01', 4, 2, 'item3/snr0/vocab17', 'item3', '0', '17', 'original', '0000000000000004', 'the night is cold'),
    ('listener-02', 1, 1, 'item0/snrquiet/vocab17', 'item0', 'quiet', '17', 'original', '0000000000000002', 'owls hunt mice');
INSERT INTO plays VALUES
    ('listener-01', 1, 'audio/0000000000000001.wav', '2026-01-05T10:00:00.000+00:00', '2026-01-05T10:00:00.000+00:00'),
    ('listener-01', 2, 'audio/0000000000000002.wav', '2026-01-05T10:00:00.000+00:00', NULL),
    ('listener-01', 2, 'audio/0000000000000002.wav', '2026-01-05T10:00:00.000+00:00', '2026-01-05T10:00:00.000+00:00'),
    ('listener-01', 3, 'audio/0000000000000003.wav', '2026-01-05T10:00:00.000+00:00', '2026-01-05T10:00:00.000+00:00'),
    ('listener-02', 1, 'audio/0000000000000002.wav', '2026-01-05T10:00:00.000+00:00', '2026-01-05T10:00:00.000+00:00');
INSERT INTO answers VALUES
    ('listener-01', 1, 'bread', 'bread', 900, '2026-01-05T10:00:00.000+00:00'),
    ('listener-01', 2, 'null', 'NULL', 1200, '2026-01-05T10:00:00.000+00:00'),
    ('listener-01', 3, '', '', NULL, '2026-01-05T10:00:00.000+00:00'),
    ('listener-02', 1, 'owls', 'owls', 800, '2026-01-05T10:00:00.000+00:00');
