-- +goose Up
-- stock.reserved has the units that pre-orders wait for too. As far as incoming covers them, they are no shortfall.
ALTER TABLE stock
    ADD COLUMN waiting        bigint NOT NULL DEFAULT 0,
    ADD COLUMN arrived        bigint NOT NULL DEFAULT 0, -- for pre-orders that have yet to be told
    ADD COLUMN frozen_waiting bigint NOT NULL DEFAULT 0,
    ADD COLUMN shipped_ahead  bigint NOT NULL DEFAULT 0, -- the part of incoming that has left before its receipt
    DROP CONSTRAINT never_oversold,
    ADD CONSTRAINT never_oversold CHECK (
        reserved <= physical + shortfall + least(waiting, incoming) AND least(waiting, arrived, frozen_waiting) >= 0
    );
CREATE INDEX stock_with_arrivals ON stock (warehouse_id, sku) WHERE arrived > 0;

ALTER TABLE reservations ADD COLUMN pre_order boolean NOT NULL DEFAULT false;

-- Each stock row's queue of pre-orders, in order of ticket. The row's lock guards it, and its units
-- add up to the row's arrived and waiting.
CREATE TABLE waits (
    warehouse_id   text COLLATE "C" NOT NULL,
    sku            text COLLATE "C" NOT NULL,
    ticket         bigint NOT NULL,
    units          bigint NOT NULL CHECK (units > 0),
    reservation_id bigint NOT NULL,
    PRIMARY KEY (warehouse_id, sku, ticket)
);
