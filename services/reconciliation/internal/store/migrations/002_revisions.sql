-- +goose Up
-- The policy, and a source that has sent events, have a row before anyone sets them.
ALTER TABLE policy ADD COLUMN revision bigint NOT NULL DEFAULT 0;
ALTER TABLE sources ADD COLUMN revision bigint NOT NULL DEFAULT 0;
ALTER TABLE prices ADD COLUMN revision bigint NOT NULL DEFAULT 1;
ALTER TABLE statements ADD COLUMN revision bigint NOT NULL DEFAULT 1;
