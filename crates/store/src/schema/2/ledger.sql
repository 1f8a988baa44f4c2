-- The region, language, time range and safe-search level that went with a query, in words.
ALTER TABLE ledger ADD COLUMN filters TEXT NOT NULL DEFAULT '';
-- No connection could be made, so the request never left.
ALTER TABLE ledger ADD COLUMN unsent INTEGER NOT NULL DEFAULT 0;
