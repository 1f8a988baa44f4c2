ALTER TABLE watched_sites ADD COLUMN feed TEXT;                             -- the address of its feed, once that is known
ALTER TABLE watched_sites ADD COLUMN only_feed INTEGER NOT NULL DEFAULT 0;  -- its events and changes are not wanted
ALTER TABLE watched_sites ADD COLUMN stopped INTEGER;                       -- it is kept for a while, for Undo

-- Its page no longer lists it. The row stays, so that it has its id and its dismissal if it comes back.
ALTER TABLE events ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;

-- An address may hold what the user has forgotten, so links are read from their page at each check.
ALTER TABLE crawled DROP COLUMN links;
ALTER TABLE crawled ADD COLUMN out_since INTEGER;                           -- since when something else stands in for the page
-- The text that is compared now has buttons and times in it, and the old one would differ though the page has not.
UPDATE crawled SET etag = NULL, last_modified = NULL, text = NULL;

-- The items of followed feeds, and the links in pages that were read.
CREATE TABLE links (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,  -- the page that is watched, or was read
    in_feed INTEGER NOT NULL,
    fingerprint INTEGER NOT NULL,
    seen INTEGER NOT NULL,
    published INTEGER NOT NULL,              -- when it was seen, if nothing else is known
    url TEXT NOT NULL,
    title TEXT NOT NULL,
    summary TEXT NOT NULL,
    vector BLOB,                             -- NULL until the classifier has read it
    topics BLOB NOT NULL DEFAULT x'',
    suspects BLOB NOT NULL DEFAULT x'',
    UNIQUE (source, in_feed, fingerprint)
) STRICT;
CREATE TRIGGER drop_feed_items AFTER DELETE ON watched_sites BEGIN DELETE FROM links WHERE source = old.page AND in_feed; END;

-- Search results that were passed over are not recommended any more.
INSERT INTO links (source, in_feed, fingerprint, seen, published, url, title, summary)
    SELECT source, 0, fingerprint, time, time, url, title, snippet FROM sightings
    WHERE source IN (SELECT id FROM pages WHERE NOT is_query);
DROP TABLE sightings;
