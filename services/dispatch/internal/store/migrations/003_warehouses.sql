-- +goose Up
ALTER TABLE sites
    ADD COLUMN warehouse_ids text[] NOT NULL DEFAULT '{}',
    ADD COLUMN revision      bigint NOT NULL DEFAULT 1;

ALTER TABLE tasks
    ADD COLUMN warehouse_id text NOT NULL DEFAULT '',
    -- The warehouses whose part the task took. With a shipped_as and none, it took the whole order.
    ADD COLUMN shipped_from json;
