-- +goose Up
-- Everything here is a copy, or is worked out from one. Values are in the reporting currency's minor
-- unit. An id that is absent is '', and the name of an enum value is in lower case, such as 'in_transit'.

CREATE TABLE leases (
    job    text PRIMARY KEY,
    holder text NOT NULL,
    until  timestamptz NOT NULL
);

-- One row, which every writer locks first. Unless it says rebuilding, each snapshot of the tables below
-- is settled: all entries have their postings, and all charges their allocations. A rebuild truncates
-- this table with the others, so a snapshot from before that finds no row, and must not be trusted either.
CREATE TABLE progress (
    only_row              boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- Rises with each change of the cursors or the stage, so that what was fetched for older ones is not stored.
    revision              bigint NOT NULL DEFAULT 0,
    stage                 text NOT NULL DEFAULT 'building' CHECK (stage IN ('condemned', 'building', 'following')),
    rebuilding            boolean NOT NULL GENERATED ALWAYS AS (stage <> 'following') STORED,
    rules_version         integer NOT NULL DEFAULT 0,
    currency              text NOT NULL DEFAULT '',
    time_zone             text NOT NULL DEFAULT 'UTC',
    -- Everything that was recorded before this is here.
    read_through          timestamptz,
    -- The last entry and the last cost record that were read. Their times show if a source has been restored.
    ledger_id             bigint NOT NULL DEFAULT 0,
    ledger_record_time    timestamptz,
    cost_sequence         bigint NOT NULL DEFAULT 0,
    cost_record_time      timestamptz,
    ledger_head_id        bigint NOT NULL DEFAULT 0,
    latest_record_time    timestamptz,
    -- The first moment that is open, or NULL if all are; the closing that said so; and the cursors when it did.
    closed_until          timestamptz,
    closing_sequence      bigint NOT NULL DEFAULT 0,
    closing_time_zone     text NOT NULL DEFAULT '',
    closing_ledger_id     bigint NOT NULL DEFAULT 0,
    closing_cost_sequence bigint NOT NULL DEFAULT 0,
    -- How many entries there are, and were when the tables were last analysed.
    entry_count           bigint NOT NULL DEFAULT 0,
    analysed_count        bigint NOT NULL DEFAULT 0,
    last_error            text NOT NULL DEFAULT '',
    last_error_time       timestamptz,
    create_time           timestamptz NOT NULL DEFAULT now()
);
INSERT INTO progress DEFAULT VALUES;

-- Inventory's ledger. booked_at is occurred_at, or just after the end of the months that were closed when the entry came.
CREATE TABLE entries (
    id                bigint NOT NULL,
    booked_at         timestamptz NOT NULL,
    occurred_at       timestamptz NOT NULL,
    record_time       timestamptz NOT NULL,
    quantity          bigint NOT NULL,
    -- False for holds and the like, which no replay reads.
    affects_cost      boolean NOT NULL,
    lot_assumed       boolean NOT NULL,
    ahead_of_receipt  boolean NOT NULL,
    sku               text COLLATE "C" NOT NULL,
    from_warehouse_id text COLLATE "C" NOT NULL,
    from_bucket       text NOT NULL,
    to_warehouse_id   text COLLATE "C" NOT NULL,
    to_bucket         text NOT NULL,
    cause             text NOT NULL,
    channel_id        text COLLATE "C" NOT NULL,
    order_id          text COLLATE "C" NOT NULL,
    allotment_id      text COLLATE "C" NOT NULL,
    transfer_id       text COLLATE "C" NOT NULL,
    purchase_order_id text COLLATE "C" NOT NULL,
    kit_sku           text COLLATE "C" NOT NULL,
    lot               text COLLATE "C" NOT NULL,
    caller            text NOT NULL,
    request_id        text NOT NULL,
    reason            text NOT NULL,
    PRIMARY KEY (booked_at, id)
);
CREATE INDEX entries_to_replay ON entries (sku, occurred_at, id) WHERE affects_cost;
CREATE INDEX entries_counted ON entries (sku, occurred_at, id) WHERE affects_cost AND cause = 'counted';

-- What each SKU gained or, if negative, lost. Every report is a sum of these by booked_at. Those that are
-- booked before closed_until never change: what is learnt later is a further posting, with booked_at > occurred_at.
CREATE TABLE postings (
    booked_at     timestamptz NOT NULL,
    occurred_at   timestamptz NOT NULL,
    units         bigint NOT NULL,
    -- The part of units whose cost is not known.
    uncosted      bigint NOT NULL,
    value         bigint NOT NULL,
    -- The part of value that was spent on the uncosted units.
    partial       bigint NOT NULL,
    sku           text COLLATE "C" NOT NULL,
    warehouse_id  text COLLATE "C" NOT NULL,
    -- physical, blocked, damaged or in_transit
    state         text NOT NULL,
    -- bought, charged, transferred, assembled, sold, returned, adjusted, lost, put_away or regraded
    kind          text NOT NULL,
    channel_id    text COLLATE "C" NOT NULL,
    order_id      text COLLATE "C" NOT NULL,
    -- transfer, purchase, assembly or ''
    document_kind text COLLATE "C" NOT NULL,
    document_id   text COLLATE "C" NOT NULL
);
CREATE INDEX postings_by_sku ON postings (sku, occurred_at);
CREATE INDEX postings_by_order ON postings (sku, order_id) WHERE order_id <> '';
CREATE INDEX postings_late ON postings (booked_at) WHERE booked_at <> occurred_at;

-- What a replay carries past a moment, so that it can start there.
CREATE TABLE checkpoints (
    sku        text COLLATE "C" NOT NULL,
    at         timestamptz NOT NULL,
    checkpoint json NOT NULL,
    PRIMARY KEY (sku, at)
);

-- What a SKU's replay adds to its line of a transfer, a purchase order or an assembly.
CREATE TABLE parts (
    occurred_at   timestamptz NOT NULL,
    units         bigint NOT NULL,
    uncosted      bigint NOT NULL,
    value         bigint NOT NULL,
    partial       bigint NOT NULL,
    incoming      bigint NOT NULL,
    made          bigint NOT NULL,
    sku           text COLLATE "C" NOT NULL,
    document_kind text COLLATE "C" NOT NULL,
    document_id   text COLLATE "C" NOT NULL
);
CREATE INDEX parts_by_sku ON parts (sku, occurred_at);
CREATE INDEX parts_by_document ON parts (document_kind, document_id, sku);

-- The sums of a document's parts: what was loaded, or what was received and is still to come. A line with no units is left out.
CREATE TABLE lines (
    document_kind  text COLLATE "C" NOT NULL,
    document_id    text COLLATE "C" NOT NULL,
    sku            text COLLATE "C" NOT NULL,
    units          bigint NOT NULL,
    uncosted       bigint NOT NULL,
    value          bigint NOT NULL,
    -- What the line gets from the document: its charges or, if it was made, its cost.
    share_units    bigint NOT NULL,
    share_uncosted bigint NOT NULL,
    share_value    bigint NOT NULL,
    share_partial  bigint NOT NULL,
    PRIMARY KEY (document_kind, document_id, sku)
);

-- The charges that stand. One that is voided is removed.
CREATE TABLE charges (
    document_kind text COLLATE "C" NOT NULL,
    document_id   text COLLATE "C" NOT NULL,
    id            text COLLATE "C" NOT NULL,
    -- freight, duty and so on
    kind          text NOT NULL,
    value         bigint NOT NULL,
    -- As asked for: cost, quantity, weight or volume.
    spread        text NOT NULL,
    measures      json NOT NULL,
    create_time   timestamptz NOT NULL,
    PRIMARY KEY (document_kind, document_id, id)
);

-- Each line's part of each charge. With no SKU, it is a charge that has no goods to go to.
CREATE TABLE allocations (
    document_kind text COLLATE "C" NOT NULL,
    document_id   text COLLATE "C" NOT NULL,
    sku           text COLLATE "C" NOT NULL,
    charge_id     text COLLATE "C" NOT NULL,
    value         bigint NOT NULL,
    -- The one that was used.
    spread        text NOT NULL,
    PRIMARY KEY (document_kind, document_id, sku, charge_id)
);

-- A price is a money.Price: {"amount", "currency", "per", "rate"}. receipts has those that came at another, by request id.
CREATE TABLE prices (
    purchase_order_id text COLLATE "C" NOT NULL,
    sku               text COLLATE "C" NOT NULL,
    price             jsonb NOT NULL,
    receipts          jsonb NOT NULL,
    PRIMARY KEY (purchase_order_id, sku)
);

CREATE TABLE opening_costs (
    sku          text COLLATE "C" NOT NULL,
    warehouse_id text COLLATE "C" NOT NULL,
    price        jsonb NOT NULL,
    counted_at   timestamptz,
    PRIMARY KEY (sku, warehouse_id)
);

-- What waits to be valued again. Outside a rebuild, no transaction leaves a row in either.
CREATE TABLE stale_skus (
    sku   text COLLATE "C" PRIMARY KEY,
    since timestamptz NOT NULL
);

CREATE TABLE stale_documents (
    document_kind text COLLATE "C" NOT NULL,
    document_id   text COLLATE "C" NOT NULL,
    PRIMARY KEY (document_kind, document_id)
);
