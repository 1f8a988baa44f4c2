-- A page's earlier title and text get a row of their own, which is classified like any other and has no visits.
ALTER TABLE pages ADD COLUMN version_of INTEGER REFERENCES pages ON DELETE CASCADE;
CREATE INDEX versions_by_page ON pages (version_of) WHERE version_of IS NOT NULL;
-- The earlier version that the visit read; NULL for the page as it is now.
ALTER TABLE visits ADD COLUMN version INTEGER REFERENCES pages ON DELETE CASCADE;
CREATE INDEX visits_by_version ON visits (version) WHERE version IS NOT NULL;

-- It was a click, and its search has been forgotten.
ALTER TABLE visits ADD COLUMN stranded INTEGER NOT NULL DEFAULT 0;
CREATE INDEX private_clicks ON visits (time) WHERE private AND (query IS NOT NULL OR stranded);

-- Format 1 also marked a rejected click by its interest.
UPDATE visits SET interest = 0.5 WHERE query IS NOT NULL AND (query, page) IN (SELECT query, page FROM rejections);

-- Forgets that have begun, and the pages that they still have to look at.
CREATE TABLE unfinished_forgets (id INTEGER PRIMARY KEY, forget TEXT NOT NULL) STRICT;
CREATE TABLE thinned_pages (page INTEGER PRIMARY KEY) STRICT;
