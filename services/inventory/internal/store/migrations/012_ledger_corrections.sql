-- +goose Up
-- A return that is reported late asks what counts have found since it arrived.
CREATE INDEX ledger_corrections ON ledger_rows (sku, record_time) WHERE cause IN ('counted', 'corrected');
