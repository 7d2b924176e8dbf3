-- +goose Up
ALTER TABLE stock
    ADD COLUMN blocked          bigint NOT NULL DEFAULT 0, -- by their lot's state
    ADD COLUMN set_aside        bigint NOT NULL DEFAULT 0,
    ADD COLUMN incoming_blocked bigint NOT NULL DEFAULT 0,
    DROP CONSTRAINT never_negative,
    ADD CONSTRAINT never_negative CHECK (
        least(physical, reserved - frozen, shortfall, incoming - incoming_blocked, incoming_blocked, damaged, frozen, oversold, blocked, set_aside) >= 0
    ),
    DROP CONSTRAINT never_oversold,
    ADD CONSTRAINT never_oversold CHECK (
        reserved <= physical + shortfall + least(waiting, incoming - incoming_blocked) AND least(waiting, arrived, frozen_waiting) >= 0
    );

-- What holds of a lot in every warehouse. The row is also the lot's lock, and has no spelling if it was only that.
CREATE TABLE lots (
    sku         text COLLATE "C" NOT NULL,
    folded      text COLLATE "C" NOT NULL,
    lot         text COLLATE "C" NOT NULL DEFAULT '',
    expiry_date text COLLATE "C" NOT NULL DEFAULT '', -- YYYY-MM-DD, or empty
    block       jsonb,
    PRIMARY KEY (sku, folded)
);

-- Each lot's part of a stock row, whose lock guards it.
CREATE TABLE lot_stock (
    warehouse_id text COLLATE "C" NOT NULL,
    sku          text COLLATE "C" NOT NULL,
    folded       text COLLATE "C" NOT NULL,
    physical     bigint NOT NULL,
    blocked      bigint NOT NULL,
    set_aside    bigint NOT NULL,
    damaged      bigint NOT NULL,
    incoming     bigint NOT NULL,
    has_units    boolean NOT NULL GENERATED ALWAYS AS (greatest(physical, blocked, set_aside, damaged, incoming) > 0) STORED,
    stop_time    timestamptz,
    counted_at   timestamptz,
    PRIMARY KEY (sku, folded, warehouse_id),
    CHECK (least(physical, blocked, set_aside, damaged, incoming) >= 0),
    CONSTRAINT stopped_or_sellable CHECK (CASE WHEN stop_time IS NULL THEN blocked ELSE physical END = 0)
);
CREATE INDEX lot_stock_by_row ON lot_stock (warehouse_id, sku, folded) WHERE has_units;

ALTER TABLE ledger_rows
    ADD COLUMN lot         text COLLATE "C", -- as lots.lot spells it
    ADD COLUMN lot_assumed boolean NOT NULL DEFAULT false;
CREATE INDEX ledger_by_lot ON ledger_rows (sku, lot, id) WHERE lot IS NOT NULL;
CREATE INDEX ledger_lot_movements ON ledger_rows (sku, occurred_at) WHERE lot IS NOT NULL OR from_bucket = 'set_aside' OR to_bucket = 'set_aside';

CREATE OR REPLACE VIEW ledger AS
SELECT id + entry.position - 1 AS id, entry.quantity, occurred_at, record_time, reservation_id + entry.reservation_offset AS reservation_id,
       allotment_id, transfer_id, sku, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause, caller, request_id, reason,
       channel_id, id AS row_id, lot, lot_assumed
FROM ledger_rows,
LATERAL unnest(coalesce(shared_offsets, '{0}'), coalesce(shared_quantities, ARRAY[quantity]))
    WITH ORDINALITY AS entry (reservation_offset, quantity, position);

CREATE OR REPLACE VIEW ledger_postings AS
SELECT id AS row_id, sku,
       CASE side.sign WHEN 1 THEN to_warehouse_id ELSE from_warehouse_id END AS warehouse_id,
       CASE side.sign WHEN 1 THEN to_bucket ELSE from_bucket END AS bucket,
       side.sign * CASE WHEN shared_quantities IS NULL THEN quantity ELSE (SELECT sum(share)::bigint FROM unnest(shared_quantities) AS share) END AS quantity,
       lot
FROM ledger_rows, (SELECT -1 AS sign UNION ALL SELECT 1) AS side;

ALTER TABLE checkpoint_balances
    ADD COLUMN lot text COLLATE "C" NOT NULL DEFAULT '',
    DROP CONSTRAINT checkpoint_balances_pkey,
    ADD PRIMARY KEY (warehouse_id, sku, bucket, lot);
