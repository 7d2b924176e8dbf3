-- +goose Up
ALTER TABLE channels ADD COLUMN warehouses_by_country jsonb;

ALTER TABLE reservations
    ADD COLUMN ship_to_country text NOT NULL DEFAULT '',
    ADD COLUMN first_pin       text COLLATE "C" NOT NULL DEFAULT ''; -- empty unless it was pinned and then moved
