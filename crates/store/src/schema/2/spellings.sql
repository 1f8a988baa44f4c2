-- The fingerprints that a page had before it got its one address. A device or a backup may still name it by those.
CREATE TABLE spellings (fingerprint INTEGER PRIMARY KEY, page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE) STRICT;
CREATE INDEX spellings_by_page ON spellings (page);

-- A choice about an earlier fingerprint is made for the page too, unless the page has its own.
CREATE TRIGGER carry_page_choice AFTER INSERT ON choices
WHEN new.choice ->> 'page' NOTNULL AND (new.choice ->> 'private' OR new.choice ->> 'topic' NOTNULL) BEGIN
    INSERT INTO choices
    SELECT (new.choice ->> 'kind') || ' ' || pages.fingerprint AS carried,
        json_set(new.choice, '$.page', printf('%016x', pages.fingerprint)), new.time
    FROM spellings JOIN pages ON id = page
    WHERE spellings.fingerprint = CAST(substr(new.subject, instr(new.subject, ' ') + 1) AS INTEGER)
    AND carried NOT IN (SELECT subject FROM choices);
END;
