/** Raise it with any change to these tables or to how text becomes terms. An index with another is rebuilt. */
export const LAYOUT = 3;

/** A unit's id ends in its weight, in tenths, so that FTS5 can order by it without a join. */
export const WEIGHT_STEPS = 32;

// The long texts have their own table, so that filtering reads few pages.
export const TABLES: string = `
  CREATE TABLE meta (generation TEXT, state TEXT, units INTEGER, length REAL, squares REAL);
  INSERT INTO meta VALUES (hex(randomblob(8)), NULL, 0, 0, 0);
  CREATE TABLE sources (name TEXT PRIMARY KEY, folder TEXT, version TEXT, problem TEXT) WITHOUT ROWID;
  CREATE INDEX sources_by_folder ON sources (folder, version);
  CREATE INDEX sources_with_problem ON sources (problem) WHERE problem IS NOT NULL;
  CREATE TABLE units (
    id INTEGER PRIMARY KEY, source TEXT, grp TEXT, kind TEXT, level TEXT, author TEXT, branch TEXT, day TEXT, files TEXT,
    origin TEXT
  );
  CREATE INDEX units_by_source ON units (source);
  CREATE TABLE texts (id INTEGER PRIMARY KEY, zones TEXT, context TEXT, terms TEXT, unit TEXT);
  CREATE VIRTUAL TABLE postings USING fts5 (context, terms, content = texts, content_rowid = id, tokenize = ascii);
  CREATE TABLE words (word TEXT PRIMARY KEY, english INTEGER, spelling TEXT) WITHOUT ROWID;
  CREATE INDEX other_words ON words (word, spelling, english) WHERE english < 0;
  PRAGMA user_version = ${LAYOUT};
`;
