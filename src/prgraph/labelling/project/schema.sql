-- Version 2. Sentences and tokens count from 0, and times are UTC, in ISO 8601.

CREATE TABLE project (
    identifier TEXT NOT NULL,
    tag_column TEXT NOT NULL,  -- upos or xpos
    language TEXT
);

-- One thing that the user did. Its rows in the next six tables count unless it is undone, and are never deleted.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,  -- Chosen by the sender, so that a step that is sent twice counts once.
    time TEXT NOT NULL,
    kind TEXT NOT NULL,  -- text, tags, answers, sheet, undo or redo
    summary TEXT NOT NULL,
    target INTEGER REFERENCES steps  -- Of an undo or a redo. The last one about a step holds.
);

CREATE TABLE sentences (
    id INTEGER PRIMARY KEY,
    step INTEGER NOT NULL REFERENCES steps,
    tokens TEXT NOT NULL,  -- A JSON list.
    source TEXT NOT NULL  -- A JSON object, with all else that the file held.
);

-- In each of the next five tables, the last row about a tag, token or cell holds.
CREATE TABLE tags (
    step INTEGER NOT NULL REFERENCES steps,
    tag INTEGER NOT NULL,
    name TEXT,  -- NULL leaves it as it is, as in the next two columns.
    description TEXT,
    merged_into INTEGER
);

CREATE TABLE answers (
    step INTEGER NOT NULL REFERENCES steps,
    sentence INTEGER NOT NULL REFERENCES sentences,
    token INTEGER NOT NULL,
    tag INTEGER,  -- NULL takes an answer back.
    spot_check INTEGER NOT NULL,
    file TEXT  -- A digest of the path of the file that gave it.
);

CREATE TABLE cells (
    step INTEGER NOT NULL REFERENCES steps,
    sentence INTEGER NOT NULL REFERENCES sentences,
    token INTEGER NOT NULL,
    field TEXT NOT NULL,  -- lemma, xpos or feats
    value TEXT,  -- NULL takes a value back.
    file TEXT
);

CREATE TABLE skips (
    step INTEGER NOT NULL REFERENCES steps,
    sentence INTEGER NOT NULL REFERENCES sentences,
    token INTEGER NOT NULL
);

CREATE TABLE handouts (
    step INTEGER NOT NULL REFERENCES steps,
    sentence INTEGER NOT NULL REFERENCES sentences,
    token INTEGER NOT NULL,
    is_out INTEGER NOT NULL  -- 1 as a question goes out in a sheet, and 0 as the sheet comes back.
);

CREATE TABLE estimates (
    time TEXT NOT NULL,
    answers INTEGER NOT NULL,
    accuracy REAL NOT NULL,
    low REAL NOT NULL,
    high REAL NOT NULL
);

-- The page's next questions, in order. They are replaced after each fit.
CREATE TABLE queue (
    sentence INTEGER NOT NULL REFERENCES sentences,
    token INTEGER NOT NULL,
    spot_check INTEGER NOT NULL,
    ranked TEXT NOT NULL  -- A JSON list of the likeliest tags, each as its number and its probability.
);

CREATE INDEX steps_by_target ON steps (target) WHERE target IS NOT NULL;
CREATE INDEX sentences_by_step ON sentences (step);
CREATE INDEX answers_by_step ON answers (step);
CREATE INDEX cells_by_step ON cells (step);
