/** Raise it with any change to these tables or to how text becomes terms. An index with another is rebuilt. */
export const LAYOUT = 5;

// The long texts have their own table, so that a merge can move units without rewriting them.
export const TABLES: string = `
  CREATE TABLE meta (generation TEXT, state TEXT);
  INSERT INTO meta VALUES (hex(randomblob(8)), NULL);
  CREATE TABLE sources (name TEXT PRIMARY KEY, folder TEXT, version TEXT, problem TEXT) WITHOUT ROWID;
  CREATE INDEX sources_by_folder ON sources (folder, version);
  CREATE INDEX sources_with_problem ON sources (problem) WHERE problem IS NOT NULL;
  CREATE TABLE units (id INTEGER PRIMARY KEY, source TEXT, segment INTEGER, grp TEXT, origin TEXT, day TEXT);
  CREATE INDEX units_by_source ON units (source);
  CREATE TABLE texts (id INTEGER PRIMARY KEY, zones TEXT, context TEXT, tags TEXT, terms TEXT, unit TEXT);
  CREATE TABLE segments (
    id INTEGER PRIMARY KEY, units INTEGER, length REAL, squares REAL, written REAL,
    weights BLOB, ids BLOB, lengths BLOB, days BLOB
  );
  CREATE TABLE postings (id INTEGER PRIMARY KEY, segment INTEGER, term TEXT, entries BLOB, positions BLOB);
  CREATE INDEX postings_by_term ON postings (segment, term);
  CREATE TABLE words (word TEXT PRIMARY KEY, english INTEGER, spelling TEXT) WITHOUT ROWID;
  CREATE INDEX other_words ON words (word, spelling, english) WHERE english < 0;
  CREATE VIRTUAL TABLE word_parts USING fts5 (word, tokenize = 'trigram case_sensitive 1', columnsize = 0);
  CREATE TRIGGER new_word AFTER INSERT ON words BEGIN INSERT INTO word_parts VALUES (new.word); END;
  PRAGMA user_version = ${LAYOUT};
`;
