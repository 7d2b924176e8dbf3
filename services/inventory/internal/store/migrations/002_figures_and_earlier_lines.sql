-- +goose Up
-- Set while the last count was a marketplace's figure of what is left to sell.
ALTER TABLE stock
    ADD COLUMN left_to_sell boolean NOT NULL DEFAULT false,
    ADD COLUMN oversold     bigint NOT NULL DEFAULT 0 CHECK (oversold >= 0);

-- The fingerprints of the lines that amendments have replaced, one after another.
ALTER TABLE reservations ADD COLUMN earlier_lines bytea;
