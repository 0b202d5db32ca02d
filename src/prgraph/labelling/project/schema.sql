-- Version 1. Rows are only ever added. Sentences and tokens count from 0, and times are UTC, in ISO 8601.

CREATE TABLE project (
    identifier TEXT NOT NULL,
    tag_column TEXT NOT NULL,  -- upos or xpos
    language TEXT
);

-- One thing that the user did. A row of the tables below counts unless a later step undoes its own.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,  -- Chosen by the sender, so that a step that is sent twice counts once.
    time TEXT NOT NULL,
    kind TEXT NOT NULL,  -- text, tags, answers, sheet or undo
    summary TEXT NOT NULL,
    undoes INTEGER UNIQUE REFERENCES steps
);

CREATE TABLE sentences (
    id INTEGER PRIMARY KEY,
    step INTEGER NOT NULL REFERENCES steps,
    tokens TEXT NOT NULL,  -- A JSON list.
    source TEXT NOT NULL  -- A JSON object, with all else that the file held.
);

-- In each of the next three tables, the last row about a tag, token or cell holds.
CREATE TABLE tags (
    step INTEGER NOT NULL REFERENCES steps,
    tag INTEGER NOT NULL,
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    merged_into INTEGER
);

CREATE TABLE answers (
    step INTEGER NOT NULL REFERENCES steps,
    sentence INTEGER NOT NULL REFERENCES sentences,
    token INTEGER NOT NULL,
    tag INTEGER,  -- NULL takes an answer back.
    spot_check INTEGER NOT NULL
);

CREATE TABLE cells (
    step INTEGER NOT NULL REFERENCES steps,
    sentence INTEGER NOT NULL REFERENCES sentences,
    token INTEGER NOT NULL,
    field TEXT NOT NULL,  -- lemma, xpos or feats
    value TEXT  -- NULL takes a value back.
);

CREATE TABLE skips (
    step INTEGER NOT NULL REFERENCES steps,
    sentence INTEGER NOT NULL REFERENCES sentences,
    token INTEGER NOT NULL
);

CREATE TABLE estimates (
    time TEXT NOT NULL,
    answers INTEGER NOT NULL,
    accuracy REAL NOT NULL,
    low REAL NOT NULL,
    high REAL NOT NULL
);

CREATE INDEX sentences_by_step ON sentences (step);
CREATE INDEX answers_by_step ON answers (step);
CREATE INDEX cells_by_step ON cells (step);
