-- +goose Up
CREATE TABLE cost_journal (
    only_row      boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    head_sequence bigint NOT NULL DEFAULT 0,
    -- The reporting currency. It is empty until a record depends on it, and then never changes.
    currency      text NOT NULL DEFAULT ''
);
INSERT INTO cost_journal DEFAULT VALUES;

-- Every fact about cost, for good: reporting is rebuilt from these and inventory's ledger.
CREATE TABLE cost_records (
    sequence   bigint PRIMARY KEY,
    time       timestamptz NOT NULL,
    is_closing boolean NOT NULL,
    payload    bytea NOT NULL -- a CostRecord, without the fields above
);
CREATE INDEX cost_records_closings ON cost_records (sequence) WHERE is_closing;

CREATE TABLE charges (
    target   text COLLATE "C" NOT NULL, -- its transfer or purchase order, as in requests
    id       text COLLATE "C" NOT NULL,
    -- Charges are inserted under the journal's lock, so this is in commit order.
    position bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    body     json NOT NULL,
    PRIMARY KEY (target, id)
);

CREATE TABLE opening_costs (
    warehouse_id text COLLATE "C" NOT NULL,
    sku          text COLLATE "C" NOT NULL,
    body         json NOT NULL,
    PRIMARY KEY (warehouse_id, sku)
);

CREATE TABLE lead_times (
    warehouse_id text COLLATE "C" NOT NULL,
    origin       text COLLATE "C" NOT NULL,
    supplier     text COLLATE "C" NOT NULL,
    days         integer NOT NULL CHECK (days > 0),
    note         text NOT NULL,
    revision     bigint GENERATED ALWAYS AS IDENTITY, -- never used twice, even after a deletion
    PRIMARY KEY (warehouse_id, origin, supplier),
    CHECK ((origin = '') <> (supplier = ''))
);
