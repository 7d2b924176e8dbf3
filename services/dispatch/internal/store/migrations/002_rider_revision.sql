-- +goose Up
ALTER TABLE riders ADD COLUMN revision bigint NOT NULL DEFAULT 1;
