-- Bangs from public lists. The user's own are choices.
CREATE TABLE imported_bangs (name TEXT PRIMARY KEY, title TEXT NOT NULL, address TEXT NOT NULL) STRICT, WITHOUT ROWID;
