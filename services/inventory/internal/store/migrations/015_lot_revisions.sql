-- +goose Up
-- A lot takes a new revision whenever it is saved, so that a copy of the expiry dates reads only those that changed.
CREATE SEQUENCE lot_revisions;
ALTER TABLE lots ADD COLUMN revision bigint NOT NULL DEFAULT 0;
UPDATE lots SET revision = nextval('lot_revisions') WHERE lot <> '';
CREATE INDEX lots_by_revision ON lots (revision) WHERE expiry_date <> '';
