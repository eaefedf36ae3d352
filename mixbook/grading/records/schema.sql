-- What mixbook adds to nbgrader's gradebook.

-- Every mark that a person has saved, in order. Rows are only ever added.
-- is_stale is set for one that was known, when it was saved, to be about another answer.
-- points is what it was given out of. Each run fills it in; until then, it is the present points.
CREATE TABLE mixbook_mark (
    number INTEGER PRIMARY KEY,
    submission TEXT NOT NULL,
    part TEXT NOT NULL,
    score REAL,
    extra_credit REAL,
    comment TEXT,
    is_stale INTEGER NOT NULL DEFAULT 0,
    points REAL
);
CREATE INDEX mixbook_mark_submission ON mixbook_mark (submission);
-- The submissions whose marks a mark replaced: those that were one person's when it was saved.
CREATE TABLE mixbook_seen (number INTEGER, source TEXT, PRIMARY KEY (number, source));
CREATE TABLE mixbook_flag (
    number INTEGER PRIMARY KEY,
    submission TEXT NOT NULL,
    flagged INTEGER NOT NULL
);
CREATE INDEX mixbook_flag_submission ON mixbook_flag (submission);

-- The other tables, and nbgrader's own, are derived again on every run.
CREATE TABLE mixbook_student (
    id TEXT PRIMARY KEY,
    submission TEXT NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX mixbook_student_submission ON mixbook_student (submission);
CREATE TABLE mixbook_submission (id TEXT PRIMARY KEY, student TEXT NOT NULL, parts TEXT NOT NULL);
-- Marks on `source` also apply to `submission`.
CREATE TABLE mixbook_source (submission TEXT, source TEXT, PRIMARY KEY (submission, source));
CREATE INDEX mixbook_source_source ON mixbook_source (source);
-- The part of a submission that each of nbgrader's grades and comments shows.
-- A grade and its comment have the same id.
CREATE TABLE mixbook_shown (
    id TEXT PRIMARY KEY,
    notebook TEXT NOT NULL,
    submission TEXT NOT NULL,
    part TEXT NOT NULL
);
CREATE INDEX mixbook_shown_part ON mixbook_shown (submission, part);
CREATE INDEX mixbook_shown_notebook ON mixbook_shown (notebook);

CREATE TRIGGER mixbook_saved AFTER INSERT ON mixbook_mark
BEGIN
    INSERT INTO mixbook_seen
    SELECT NEW.number, source FROM mixbook_source WHERE submission = NEW.submission;
END;

-- A change through nbgrader's API is a saved mark, and shows for every member of a group.
-- mixbook itself only replaces nbgrader's rows, which does not set these off.
CREATE TRIGGER mixbook_grade AFTER UPDATE ON grade
WHEN NEW.manual_score IS NOT OLD.manual_score OR NEW.extra_credit IS NOT OLD.extra_credit
    OR NEW.needs_manual_grade < OLD.needs_manual_grade
BEGIN
    INSERT INTO mixbook_mark (submission, part, score, extra_credit, comment)
    SELECT submission, part, NEW.manual_score, NEW.extra_credit, manual_comment
    FROM mixbook_shown JOIN comment USING (id) WHERE id = NEW.id;
    UPDATE grade SET manual_score = NEW.manual_score, extra_credit = NEW.extra_credit,
        needs_manual_grade = NEW.needs_manual_grade
    WHERE id IN (
        SELECT other.id FROM mixbook_shown AS own
        JOIN mixbook_shown AS other USING (submission, part) WHERE own.id = NEW.id
    );
END;
CREATE TRIGGER mixbook_comment AFTER UPDATE ON comment
WHEN NEW.manual_comment IS NOT OLD.manual_comment
BEGIN
    INSERT INTO mixbook_mark (submission, part, score, extra_credit, comment)
    SELECT submission, part, manual_score, extra_credit, NEW.manual_comment
    FROM mixbook_shown JOIN grade USING (id) WHERE id = NEW.id;
    UPDATE comment SET manual_comment = NEW.manual_comment
    WHERE id IN (
        SELECT other.id FROM mixbook_shown AS own
        JOIN mixbook_shown AS other USING (submission, part) WHERE own.id = NEW.id
    );
END;
CREATE TRIGGER mixbook_notebook AFTER UPDATE ON submitted_notebook
WHEN NEW.flagged IS NOT OLD.flagged
BEGIN
    INSERT INTO mixbook_flag (submission, flagged)
    SELECT DISTINCT submission, coalesce(NEW.flagged, 0) FROM mixbook_shown WHERE notebook = NEW.id;
END;
