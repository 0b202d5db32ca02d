-- Version 3. Times are UTC, in ISO 8601.

CREATE TABLE project (
    identifier TEXT NOT NULL,  -- Shared by its copies.
    tag_column TEXT NOT NULL,  -- upos or xpos
    language TEXT
);

-- One thing that someone did. Its rows in the next four tables count unless it is undone, and are never deleted.
-- Steps count in the order of their clock and key, which is the same in every copy.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY,  -- The order in which this copy got them.
    key TEXT NOT NULL UNIQUE,  -- Chosen by the sender, so that a step that is sent twice counts once.
    clock INTEGER NOT NULL,  -- One more than the highest among its parents.
    parents TEXT NOT NULL,  -- A JSON list of keys: the step before it and, for a merge, the other copy's last.
    time TEXT NOT NULL,
    author TEXT NOT NULL,  -- Empty if none was named.
    kind TEXT NOT NULL,  -- text, mend, tags, answers, sheet, team, merge, undo or redo
    summary TEXT NOT NULL,
    target TEXT  -- The key of the step that is undone or redone. The last one about a step holds.
);

-- As they were added. The third word of the sentence 12 has the id 12-3, wherever mends take it.
CREATE TABLE sentences (
    step INTEGER NOT NULL REFERENCES steps,
    id TEXT NOT NULL,  -- If two copies added the same sentence, the first counts.
    tokens TEXT NOT NULL,  -- A JSON list.
    source TEXT NOT NULL  -- A JSON object, with all else that the file held.
);

-- A mend whose words are no longer as its author saw them is set aside.
CREATE TABLE mends (
    step INTEGER NOT NULL REFERENCES steps,
    kind TEXT NOT NULL,  -- recut, split, join or remove
    ids TEXT NOT NULL,  -- A JSON list: the words to recut, the one to split or join before, or a sentence's ends.
    was TEXT NOT NULL,  -- A JSON list: each of the words to recut as an earlier mend left it, or null.
    words TEXT NOT NULL  -- A JSON list of the new ones: id, form, space after, multiword token and its length.
);

-- The last row about a tag holds.
CREATE TABLE tags (
    step INTEGER NOT NULL REFERENCES steps,
    tag INTEGER NOT NULL,
    name TEXT,  -- NULL leaves it as it is, as in the next two columns.
    description TEXT,
    merged_into INTEGER
);

-- An answer holds until another replaces it. Where those that hold differ, they are a disagreement.
CREATE TABLE answers (
    step INTEGER NOT NULL REFERENCES steps,
    word TEXT NOT NULL,  -- Its id. For the field `team`, an annotator's name, or nothing for the overlap.
    field TEXT NOT NULL,  -- tag, lemma, xpos, feats, head, deprel, skip, skip head, out (in a sheet) or team
    value,  -- A tag's number, a head's id or 0 for the root, or text. NULL takes an answer back.
    spot_check INTEGER NOT NULL,
    is_blind INTEGER NOT NULL,  -- Whether it is hidden from the other annotators.
    file TEXT,  -- A digest of the path of the file that gave it.
    replaces TEXT NOT NULL  -- A JSON list: the keys of the steps whose answers to this it replaces.
);

-- The rest is this copy's own.
CREATE TABLE estimates (
    time TEXT NOT NULL,
    answers INTEGER NOT NULL,
    accuracy REAL NOT NULL,
    low REAL NOT NULL,
    high REAL NOT NULL
);

-- The next questions of an annotator's page, in order. They are replaced after each fit.
CREATE TABLE queue (
    author TEXT NOT NULL,
    word TEXT NOT NULL,
    spot_check INTEGER NOT NULL,
    ranked TEXT NOT NULL  -- A JSON list of the likeliest tags, each as its number and its probability.
);

-- What helps the machine to learn, such as a related language's treebank.
CREATE TABLE aids (
    name TEXT PRIMARY KEY,
    content BLOB NOT NULL
);

CREATE INDEX sentences_by_step ON sentences (step);
CREATE INDEX sentences_by_id ON sentences (id);
CREATE INDEX answers_by_step ON answers (step);
