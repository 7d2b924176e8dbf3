-- +goose Up
-- What reporting copies beside the ledger.

-- How far each source has been read. One with no row is read from its start.
CREATE TABLE cursors (
    source       text PRIMARY KEY,
    -- The list that is being read, or 'feed' once all have been.
    stage        text NOT NULL,
    -- The last event, entry or revision that the copy has.
    sequence     bigint NOT NULL,
    -- The list's next page, or what else the copy goes by.
    token        text NOT NULL,
    -- For 'copies' and 'advice': everything that was recorded before this is in them.
    read_through timestamptz
);

-- A stocked SKU need not have a row.
CREATE TABLE products (
    sku  text COLLATE "C" PRIMARY KEY,
    name text NOT NULL
);

CREATE TABLE kit_parts (
    kit      text COLLATE "C" NOT NULL,
    part     text COLLATE "C" NOT NULL,
    quantity bigint NOT NULL,
    PRIMARY KEY (kit, part)
);
CREATE INDEX kit_parts_by_part ON kit_parts (part);

CREATE TABLE warehouses (
    id        text COLLATE "C" PRIMARY KEY,
    -- domestic, bonded, consolidation, overseas_3pl or platform
    kind      text NOT NULL,
    name      text NOT NULL,
    country   text NOT NULL,
    time_zone text NOT NULL
);

-- Every lot that has a date, also one with no units left. It is spelt as in the ledger.
CREATE TABLE lots (
    sku         text COLLATE "C" NOT NULL,
    lot         text COLLATE "C" NOT NULL,
    expiry_date date NOT NULL,
    PRIMARY KEY (sku, lot)
);

-- Transfers and purchase orders. The ledger says how many units each has yet to bring.
CREATE TABLE deliveries (
    -- transfer or purchase
    kind         text COLLATE "C" NOT NULL,
    id           text COLLATE "C" NOT NULL,
    warehouse_id text COLLATE "C" NOT NULL,
    -- One of these two is ''.
    origin_id    text COLLATE "C" NOT NULL,
    supplier     text COLLATE "C" NOT NULL,
    -- Such as draft, on_ocean or received.
    state        text NOT NULL,
    open         boolean NOT NULL,
    stuck        boolean NOT NULL,
    eta          timestamptz,
    -- When it was created, or its earliest step if that is dated before.
    start_time   timestamptz NOT NULL,
    -- When its goods reached the shelf, if it shows how long that takes.
    shelf_time   timestamptz,
    PRIMARY KEY (kind, id)
);
CREATE INDEX deliveries_open ON deliveries (kind, id) WHERE open;

-- A delivery that was called off has none.
CREATE TABLE delivery_lines (
    kind       text COLLATE "C" NOT NULL,
    id         text COLLATE "C" NOT NULL,
    sku        text COLLATE "C" NOT NULL,
    units      bigint NOT NULL,
    -- The price of priced_per units, in the minor unit. currency is '' if there is none.
    amount     bigint NOT NULL,
    currency   text NOT NULL,
    priced_per bigint NOT NULL,
    PRIMARY KEY (kind, id, sku)
);
CREATE INDEX delivery_lines_by_sku ON delivery_lines (sku);

-- Those that are set.
CREATE TABLE lead_times (
    warehouse_id text COLLATE "C" NOT NULL,
    origin_id    text COLLATE "C" NOT NULL,
    supplier     text COLLATE "C" NOT NULL,
    days         integer NOT NULL,
    PRIMARY KEY (warehouse_id, origin_id, supplier)
);
