-- Cleans the stored addresses as new ones are cleaned. Pages that turn out to be one are merged, with all their visits.
PRAGMA defer_foreign_keys = ON;

CREATE TEMP TABLE moved AS
    SELECT id, fingerprint, fingerprint_of(kept) AS new_fingerprint, kept AS url
    FROM (SELECT id, fingerprint, url, kept_address(url) AS kept FROM pages WHERE NOT is_query)
    WHERE kept != url OR fingerprint_of(kept) != fingerprint;
CREATE UNIQUE INDEX temp.moved_by_id ON moved (id);
CREATE INDEX temp.moved_by_fingerprint ON moved (fingerprint);
CREATE INDEX temp.moved_by_new_fingerprint ON moved (new_fingerprint);
-- Of the pages at one address, one stays: a watched one, else one whose words come from a visit, else the latest.
CREATE TEMP TABLE at_new_address AS
    SELECT id, new_fingerprint FROM moved
    UNION SELECT id, fingerprint FROM pages WHERE fingerprint IN (SELECT new_fingerprint FROM moved) AND id NOT IN (SELECT id FROM moved);
CREATE TEMP TABLE merged AS SELECT * FROM (
    SELECT id, first_value(id) OVER (
        PARTITION BY new_fingerprint ORDER BY id IN (SELECT page FROM watched_sites) DESC, provisional != 0, last_visit DESC, id
    ) AS new_id FROM at_new_address JOIN pages USING (id)
) WHERE id != new_id;
CREATE UNIQUE INDEX temp.merged_by_id ON merged (id);

-- What was decided about a page follows it.
CREATE TEMP TABLE moved_choices AS
    SELECT subject, kind || ' ' || new_fingerprint AS new_subject, json_set(choice, '$.page', printf('%016x', new_fingerprint)) AS choice, time,
        choice ->> 'private' IS 1 AS is_private
    FROM moved, (SELECT 'private_page' AS kind UNION SELECT 'page_topic') JOIN choices ON subject = kind || ' ' || fingerprint;
DELETE FROM choices WHERE subject IN (SELECT subject FROM moved_choices);
INSERT INTO choices SELECT new_subject, choice, time FROM moved_choices WHERE true ORDER BY is_private DESC, time DESC
    ON CONFLICT DO UPDATE SET choice = excluded.choice, time = max(time, excluded.time) WHERE excluded.choice ->> 'private' IS 1;
UPDATE OR IGNORE dismissals SET fingerprint = m.new_fingerprint FROM moved m WHERE m.fingerprint = dismissals.fingerprint;
UPDATE events SET source = m.new_fingerprint FROM moved m WHERE m.fingerprint = source;

-- A visit to a page that a rule kept private stays private on the page that it joins.
UPDATE visits SET private = 1 WHERE page IN (
    SELECT m.id FROM merged m JOIN pages old ON old.id = m.id JOIN pages new ON new.id = m.new_id WHERE old.withheld > new.withheld
);
UPDATE OR IGNORE visits SET page = m.new_id FROM merged m WHERE m.id = page;
UPDATE visits SET referrer = m.new_id FROM merged m WHERE m.id = referrer;
UPDATE OR IGNORE measures SET page = m.new_id FROM merged m WHERE m.id = page;
UPDATE OR IGNORE texts SET page = m.new_id FROM merged m WHERE m.id = page
    AND (SELECT title FROM pages WHERE id = m.id) = (SELECT title FROM pages WHERE id = m.new_id);
UPDATE OR IGNORE rejections SET page = m.new_id FROM merged m WHERE m.id = page;
UPDATE events SET page = m.new_id FROM merged m WHERE m.id = page;
UPDATE ledger SET about = m.new_id FROM merged m WHERE m.id = about;
UPDATE sightings SET source = m.new_id FROM merged m WHERE m.id = source;
UPDATE crawled SET page = m.new_id FROM merged m WHERE m.id = page;
UPDATE page_changes SET page = m.new_id FROM merged m WHERE m.id = page;
UPDATE page_changes SET site = m.new_id FROM merged m WHERE m.id = site;
UPDATE pages SET pending = 1, (weight, private_weight, visit_count, last_visit) = (
    SELECT total(visit_weight(time, interest)) FILTER (WHERE query ISNULL AND NOT private),
        total(visit_weight(time, interest)) FILTER (WHERE query ISNULL AND private), count(*), ifnull(max(time), 0)
    FROM visits WHERE page = pages.id
) WHERE id IN (SELECT new_id FROM merged);
-- Under another fingerprint, so that the triggers leave alone what now belongs to the page that stays.
UPDATE pages SET fingerprint = random() WHERE id IN (SELECT id FROM merged UNION SELECT id FROM moved);
DELETE FROM pages WHERE id IN (SELECT id FROM merged);
UPDATE pages SET url = m.url, fingerprint = m.new_fingerprint FROM moved m WHERE m.id = pages.id;

UPDATE pages SET site = site_of(url) WHERE site_of(url) != site;
UPDATE pages SET title = kept_title(url, title) WHERE NOT is_query AND instr(title, '?') AND kept_title(url, title) != title;
UPDATE events SET url = kept_address(url) WHERE kept_address(url) != url;
UPDATE events SET event = json_set(event, '$.link', kept_address(event ->> 'link')) WHERE kept_address(event ->> 'link') != event ->> 'link';
DELETE FROM sightings WHERE fingerprint_of(kept_address(url)) != fingerprint;

-- The old addresses also leave the index and the file's free space.
REPLACE INTO meta SELECT name, 1 FROM (SELECT 'scrub_due' AS name UNION SELECT 'copy_due') WHERE EXISTS (SELECT 1 FROM moved);
DROP TABLE moved;
DROP TABLE at_new_address;
DROP TABLE merged;
DROP TABLE moved_choices;
