-- What a gradebook keeps in order to be merged with its copies.

-- A random tag for each saved mark or flag, which tells it from an equal one saved in a copy.
CREATE TABLE IF NOT EXISTS mixbook_tag (
    list TEXT,
    number INTEGER,
    tag TEXT NOT NULL DEFAULT (hex(randomblob(16))),
    PRIMARY KEY (list, number)
);
CREATE TRIGGER IF NOT EXISTS mixbook_tag_mark AFTER INSERT ON mixbook_mark
BEGIN
    INSERT INTO mixbook_tag (list, number) VALUES ('mark', NEW.number);
END;
CREATE TRIGGER IF NOT EXISTS mixbook_tag_flag AFTER INSERT ON mixbook_flag
BEGIN
    INSERT INTO mixbook_tag (list, number) VALUES ('flag', NEW.number);
END;

-- Every edit that was known at the last merge, wherever it was made, as JSON and in order.
CREATE TABLE IF NOT EXISTS mixbook_edit (edit TEXT NOT NULL);
-- How far each list went after the last merge. Later rows are edits that are not yet above.
CREATE TABLE IF NOT EXISTS mixbook_merged (list TEXT PRIMARY KEY, number INTEGER NOT NULL);
-- The other values of a box, for each mark that a merge left in conflict. A score is out of that
-- mark's points. A conflict ends when a later mark takes its place.
CREATE TABLE IF NOT EXISTS mixbook_conflict_value (number INTEGER NOT NULL, box TEXT NOT NULL, value);
