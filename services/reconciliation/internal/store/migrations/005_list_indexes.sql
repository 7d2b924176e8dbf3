-- +goose Up
-- Each filter of a list has an index, and a filtered list goes by id + 0. Going by id, PostgreSQL would
-- walk the primary key for a value that it takes to be common, though all its rows may be at the far end.
CREATE INDEX findings_by_channel ON findings ((finding ->> 'channel'), (id + 0));
CREATE INDEX tickets_by_channel ON tickets ((ticket ->> 'channel'), (id + 0));
CREATE INDEX tickets_by_order ON tickets ((ticket ->> 'order'));
CREATE INDEX dead_letters_by_source ON dead_letters (source_id, (id + 0));

-- Every row has id + 0 > 0, and only the lists say so. That keeps these from the statements that find one
-- row by its kind or state and its subject, whose plans may be made while any index seems as good as another.
CREATE INDEX findings_by_state ON findings (state, (id + 0)) WHERE id + 0 > 0;
CREATE INDEX findings_by_kind ON findings (kind, (id + 0)) WHERE id + 0 > 0;
CREATE INDEX tickets_by_state ON tickets (state, (id + 0)) WHERE id + 0 > 0;
CREATE INDEX tickets_open ON tickets ((id + 0)) WHERE id + 0 > 0 AND state NOT IN ('approved', 'dismissed');

ANALYZE findings, tickets, dead_letters;
