-- +goose Up
-- A listing that SKU mapping no longer has keeps its row, until SKU mapping has it again.
ALTER TABLE listings ADD COLUMN deleted boolean NOT NULL DEFAULT false;
