-- +goose Up
CREATE INDEX ledger_adjustments ON ledger_rows (id) WHERE cause = 'adjusted';
