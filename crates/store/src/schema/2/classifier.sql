ALTER TABLE pages ADD COLUMN doubts BLOB NOT NULL DEFAULT x'';  -- topics.id u16
ALTER TABLE pages ADD COLUMN certainty REAL NOT NULL DEFAULT 0;

-- Until a page is read again nobody knows whether it is doubtful, and this holds even while there is no encoder.
UPDATE pages SET pending = 1;
