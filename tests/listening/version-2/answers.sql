-- A dump of a store of listeners' answers in format version 2. Its people are simulated.
PRAGMA application_id = 1836279884;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE answers (
    listener TEXT NOT NULL,
    position INTEGER NOT NULL,
    response TEXT NOT NULL,         -- normalised words or a target label; blank: heard nothing
    given TEXT NOT NULL,            -- the text as typed, or the button's
    response_ms INTEGER,            -- from the end of the first play; null after a reload
    answered_at TEXT NOT NULL,
    PRIMARY KEY (listener, position),
    FOREIGN KEY (listener, position) REFERENCES presentations ON DELETE CASCADE
);
INSERT INTO "answers" VALUES('listener-01',1,'bread','bread',900,'2026-01-05T10:00:00.000+00:00');
INSERT INTO "answers" VALUES('listener-01',2,'null','NULL',1200,'2026-01-05T10:00:00.000+00:00');
INSERT INTO "answers" VALUES('listener-01',3,'','',1500,'2026-01-05T10:00:00.000+00:00');
INSERT INTO "answers" VALUES('listener-02',1,'owls','owls',900,'2026-01-05T10:00:00.000+00:00');
INSERT INTO "answers" VALUES('listener-02',2,'kites','kites',1200,'2026-01-05T10:00:00.000+00:00');
CREATE TABLE people (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    pseudonym TEXT NOT NULL UNIQUE,
    token TEXT NOT NULL UNIQUE,     -- the secret in their link
    created_at TEXT NOT NULL,       -- all times are ISO 8601, in UTC
    consented_at TEXT,
    consent TEXT,                   -- the text that they agreed to
    settings TEXT,                  -- JSON: the settings that they began under
    set_aside INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "people" VALUES(1,'listener-01','token-of-listener-01','2026-01-05T10:00:00.000+00:00','2026-01-05T10:00:00.000+00:00','You will listen to speech, some of it in noise, and report what you hear. Your answers and their times are stored under a pseudonym.

Taking part is voluntary. You may stop at any time without giving a reason.','{"where":{},"conditions":[{"signal":null,"snr":null,"vocabulary":null}],"order":"fixed","repeat_sentences":false,"practice":1,"replays":null,"feedback":"never","break_every":100,"equalisation":{},"consent":"You will listen to speech, some of it in noise, and report what you hear. Your answers and their times are stored under a pseudonym.\n\nTaking part is voluntary. You may stop at any time without giving a reason.","instructions":null}',0);
INSERT INTO "people" VALUES(2,'listener-02','token-of-listener-02','2026-01-05T10:00:00.000+00:00','2026-01-05T10:00:00.000+00:00','You will listen to speech, some of it in noise, and report what you hear. Your answers and their times are stored under a pseudonym.

Taking part is voluntary. You may stop at any time without giving a reason.','{"where":{},"conditions":[{"signal":null,"snr":null,"vocabulary":null}],"order":"fixed","repeat_sentences":false,"practice":1,"replays":null,"feedback":"never","break_every":100,"equalisation":{},"consent":"You will listen to speech, some of it in noise, and report what you hear. Your answers and their times are stored under a pseudonym.\n\nTaking part is voluntary. You may stop at any time without giving a reason.","instructions":null}',1);
CREATE TABLE plays (
    listener TEXT NOT NULL,
    position INTEGER NOT NULL,
    audio TEXT NOT NULL,            -- the file that was sent, relative to this one
    started_at TEXT NOT NULL,
    finished_at TEXT,               -- null if it was cut off
    FOREIGN KEY (listener, position) REFERENCES presentations ON DELETE CASCADE
);
INSERT INTO "plays" VALUES('listener-01',1,'audio/05e6b17a43d04b95.wav','2026-01-05T10:00:00.000+00:00','2026-01-05T10:00:00.000+00:00');
INSERT INTO "plays" VALUES('listener-01',2,'audio/66d2c62d1f96deeb.wav','2026-01-05T10:00:00.000+00:00','2026-01-05T10:00:00.000+00:00');
INSERT INTO "plays" VALUES('listener-01',2,'audio/66d2c62d1f96deeb.wav','2026-01-05T10:00:00.000+00:00','2026-01-05T10:00:00.000+00:00');
INSERT INTO "plays" VALUES('listener-01',3,'audio/8a61d5a0bcad244b.wav','2026-01-05T10:00:00.000+00:00','2026-01-05T10:00:00.000+00:00');
INSERT INTO "plays" VALUES('listener-02',1,'audio/05e6b17a43d04b95.wav','2026-01-05T10:00:00.000+00:00','2026-01-05T10:00:00.000+00:00');
INSERT INTO "plays" VALUES('listener-02',2,'audio/62440dac4b57eba0.wav','2026-01-05T10:00:00.000+00:00','2026-01-05T10:00:00.000+00:00');
INSERT INTO "plays" VALUES('listener-02',2,'audio/62440dac4b57eba0.wav','2026-01-05T10:00:00.000+00:00','2026-01-05T10:00:00.000+00:00');
CREATE TABLE presentations (        -- a listener's whole test, fixed when they consent
    listener TEXT NOT NULL REFERENCES people (pseudonym) ON DELETE CASCADE,
    position INTEGER NOT NULL,      -- from 1
    block INTEGER NOT NULL,         -- from 1; 0 is practice
    trial TEXT NOT NULL,
    utterance TEXT NOT NULL,
    snr TEXT NOT NULL,
    vocabulary TEXT NOT NULL,
    signal TEXT NOT NULL,
    checksum TEXT NOT NULL,         -- of the stimulus, before any equalisation
    reference TEXT NOT NULL,        -- the right answer
    fingerprint TEXT NOT NULL,      -- of the stimulus, and alike on any computer
    alternatives TEXT NOT NULL,     -- names a file in alternatives/: the word list or closed set
    PRIMARY KEY (listener, position)
);
INSERT INTO "presentations" VALUES('listener-01',1,0,'item1/snrquiet/vocab17','item1','quiet','17','original','05e6b17a43d04b95','bread is warm','fff04ffa700d200260252004a0164fcc9','a49ebc7ec97af4ea');
INSERT INTO "presentations" VALUES('listener-01',2,1,'item0/snrquiet/vocab17','item0','quiet','17','original','66d2c62d1f96deeb','owls hunt mice','f0158ff57fe1efd6e0044002dfbd1fe07','a49ebc7ec97af4ea');
INSERT INTO "presentations" VALUES('listener-01',3,1,'item3/snrquiet/vocab17','item3','quiet','17','original','8a61d5a0bcad244b','the night is cold','ffdd502fa05b4ff27fd4bffbf011c0080','a49ebc7ec97af4ea');
INSERT INTO "presentations" VALUES('listener-01',4,2,'item2/snr0/vocab17','item2','0','17','original','e4f2430e0d7069a5','kites fly high','ffe8dff7bfc330094050ffc88fdd9fcf7','a49ebc7ec97af4ea');
INSERT INTO "presentations" VALUES('listener-02',1,0,'item1/snrquiet/vocab17','item1','quiet','17','original','05e6b17a43d04b95','bread is warm','fff04ffa700d200260252004a0164fcc9','a49ebc7ec97af4ea');
INSERT INTO "presentations" VALUES('listener-02',2,1,'item2/snrquiet/vocab17','item2','quiet','17','original','62440dac4b57eba0','kites fly high','fff3bfff8fdb701120342face005bff92','a49ebc7ec97af4ea');
INSERT INTO "presentations" VALUES('listener-02',3,2,'item3/snr0/vocab17','item3','0','17','original','05257e4a09d26e6c','the night is cold','ffff5009203c3fe90ff3003670053000c','a49ebc7ec97af4ea');
INSERT INTO "presentations" VALUES('listener-02',4,2,'item0/snr0/vocab17','item0','0','17','original','e3c76e3275435d84','owls hunt mice','f005dfacefe75fef6fbba0384fc9cffd1','a49ebc7ec97af4ea');
CREATE TABLE rotations (            -- a listener's place in the balanced design
    listener TEXT PRIMARY KEY REFERENCES people (pseudonym) ON DELETE CASCADE,
    rotation INTEGER NOT NULL
);
INSERT INTO "rotations" VALUES('listener-01',0);
INSERT INTO "rotations" VALUES('listener-02',1);
CREATE INDEX plays_of_presentation ON plays (listener, position);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('people',2);
COMMIT;
