-- For a page whose words changed on the same subject: how much of them is older than `pages.described`.
CREATE TABLE first_words (
    page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    title TEXT NOT NULL,                     -- has no word that the page's title lacks, but for numbers
    provisional INTEGER NOT NULL,
    titled INTEGER NOT NULL,                 -- the time of the visit that saw this title
    text_since INTEGER                       -- the same for the page's present text
) STRICT;

-- Whoever changes a title writes the row again, if it still holds.
CREATE TRIGGER drop_first_words AFTER UPDATE OF title ON pages BEGIN
    DELETE FROM first_words WHERE page = new.id;
END;

-- An earlier forget left these pages without words, and private only by a classification that cannot be made again.
CREATE TEMP TABLE blanked AS SELECT id FROM pages
WHERE title = '' AND described != 0 AND NOT pending AND (withheld OR certainty > 0.5) AND id NOT IN (SELECT page FROM vectors);
UPDATE visits SET private = 1 WHERE page IN blanked AND version ISNULL;
UPDATE pages SET private_weight = private_weight + weight, weight = 0 WHERE id IN blanked;
DROP TABLE blanked;
