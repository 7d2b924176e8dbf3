-- +goose Up
ALTER TABLE channels ADD COLUMN revision bigint NOT NULL DEFAULT 1;

-- UK and EL were once taken as typed, and then counted as other countries than GB and GR.
UPDATE warehouses SET country = 'GB' WHERE country = 'UK';
UPDATE warehouses SET country = 'GR' WHERE country = 'EL';
UPDATE network SET stamp = DEFAULT;
