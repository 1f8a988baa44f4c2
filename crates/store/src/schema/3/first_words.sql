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
