-- The region, language, time range and safe-search level that went with a query, in words.
ALTER TABLE ledger ADD COLUMN filters TEXT NOT NULL DEFAULT '';
