-- +goose Up
-- Keys are in the "C" collation: byte order is what the Go sorts locks by.
-- The tables that every order writes have no foreign keys, which would lock their parents'
-- rows. Warehouses and channels are never deleted, and the rules check them.

CREATE TABLE warehouses (
    id      text COLLATE "C" PRIMARY KEY,
    kind    text NOT NULL,
    country text NOT NULL,
    name    text NOT NULL
);

CREATE TABLE channels (
    id            text COLLATE "C" PRIMARY KEY,
    warehouse_ids text[] NOT NULL CHECK (cardinality(warehouse_ids) > 0),
    allow_split   boolean NOT NULL,
    safety_buffer bigint NOT NULL CHECK (safety_buffer >= 0),
    priority      integer NOT NULL
);

-- Changes with each edit of a warehouse or channel, so a replica can tell that its copy is current.
CREATE TABLE network (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    stamp    uuid NOT NULL DEFAULT gen_random_uuid()
);
INSERT INTO network DEFAULT VALUES;

CREATE TABLE stock (
    warehouse_id text COLLATE "C" NOT NULL,
    sku          text COLLATE "C" NOT NULL,
    physical     bigint NOT NULL DEFAULT 0 CHECK (physical >= 0),
    reserved     bigint NOT NULL DEFAULT 0 CHECK (reserved >= 0),
    shortfall    bigint NOT NULL DEFAULT 0 CHECK (shortfall >= 0),
    incoming     bigint NOT NULL DEFAULT 0 CHECK (incoming >= 0),
    damaged      bigint NOT NULL DEFAULT 0 CHECK (damaged >= 0),
    frozen       bigint NOT NULL DEFAULT 0 CHECK (frozen BETWEEN 0 AND reserved),
    version      bigint NOT NULL DEFAULT 0,
    counted_at   timestamptz,
    PRIMARY KEY (warehouse_id, sku),
    CONSTRAINT never_oversold CHECK (reserved <= physical + shortfall)
) WITH (fillfactor = 70); -- room for updates to stay on their page and out of the indexes
CREATE INDEX stock_by_sku ON stock (sku);
CREATE INDEX stock_short ON stock (warehouse_id, sku) WHERE shortfall > 0;

-- An order's lock. It is apart from the reservation so that a new order is two inserts, with no
-- update to leave a dead row behind.
CREATE TABLE order_keys (
    channel_id     text COLLATE "C" NOT NULL,
    order_id       text COLLATE "C" NOT NULL,
    reservation_id bigint GENERATED ALWAYS AS IDENTITY,
    PRIMARY KEY (channel_id, order_id)
);

CREATE TABLE reservations (
    id             bigint PRIMARY KEY,
    channel_id     text COLLATE "C" NOT NULL,
    order_id       text COLLATE "C" NOT NULL,
    state          text NOT NULL,
    frozen         boolean NOT NULL,
    lines          json NOT NULL,
    first_lines    bytea NOT NULL,
    allocations    jsonb NOT NULL,
    warehouse_id   text COLLATE "C" NOT NULL, -- empty unless pinned
    source_version bigint NOT NULL,
    order_time     timestamptz,
    expire_time    timestamptz,
    create_time    timestamptz NOT NULL,
    update_time    timestamptz NOT NULL
);
CREATE INDEX reservations_open ON reservations (id) WHERE state IN ('held', 'confirmed');
CREATE INDEX reservations_due ON reservations (expire_time) WHERE state = 'held' AND NOT frozen AND expire_time IS NOT NULL;

CREATE TABLE allotments (
    warehouse_id text COLLATE "C" NOT NULL,
    sku          text COLLATE "C" NOT NULL,
    id           text COLLATE "C" NOT NULL,
    channel_id   text COLLATE "C" NOT NULL,
    active       boolean NOT NULL,
    quantity     bigint NOT NULL,
    remaining    bigint NOT NULL CHECK (remaining >= 0 AND (active OR remaining = 0)),
    sold         bigint NOT NULL CHECK (sold >= 0),
    expire_time  timestamptz NOT NULL,
    PRIMARY KEY (warehouse_id, sku, id),
    CHECK (remaining + sold <= quantity)
);
CREATE INDEX allotments_active ON allotments (warehouse_id, sku) WHERE active;
CREATE INDEX allotments_due ON allotments (expire_time) WHERE active;

-- Where each transfer's units are. The row is also the transfer's lock.
CREATE TABLE transfers (
    id       text COLLATE "C" PRIMARY KEY,
    holdings jsonb NOT NULL DEFAULT '[]'
);

CREATE TABLE ledger (
    id                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    quantity          bigint NOT NULL CHECK (quantity > 0),
    occurred_at       timestamptz NOT NULL,
    record_time       timestamptz NOT NULL,
    reservation_id    bigint,
    allotment_id      text COLLATE "C",
    transfer_id       text COLLATE "C",
    sku               text COLLATE "C" NOT NULL,
    from_warehouse_id text COLLATE "C" NOT NULL,
    from_bucket       text NOT NULL,
    to_warehouse_id   text COLLATE "C" NOT NULL,
    to_bucket         text NOT NULL,
    cause             text NOT NULL,
    caller            text NOT NULL,
    request_id        text NOT NULL,
    reason            text NOT NULL
);
CREATE INDEX ledger_by_sku ON ledger (sku, id);
CREATE INDEX ledger_by_reservation ON ledger (reservation_id) WHERE reservation_id IS NOT NULL;
CREATE INDEX ledger_by_transfer ON ledger (transfer_id, id) WHERE transfer_id IS NOT NULL;
-- What entered or left a shelf, for rolling counts forward. Reserving does neither.
CREATE INDEX ledger_shelf_movements ON ledger (sku, occurred_at)
WHERE (from_bucket IN ('free', 'reserved')) <> (to_bucket IN ('free', 'reserved')) AND cause NOT IN ('counted', 'corrected');

-- +goose StatementBegin
CREATE FUNCTION refuse_ledger_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'the ledger is append-only: correct it with a new entry';
END
$$;
-- +goose StatementEnd
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON ledger EXECUTE FUNCTION refuse_ledger_change();

CREATE TABLE requests (
    target      text COLLATE "C" NOT NULL,
    request_id  text COLLATE "C" NOT NULL,
    hash        bytea NOT NULL,
    voided      boolean NOT NULL,
    result      bytea,
    create_time timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (target, request_id)
);
CREATE INDEX requests_to_prune ON requests (create_time) WHERE result IS NOT NULL;

CREATE TABLE feed (
    only_row        boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    pruned_sequence bigint NOT NULL DEFAULT 0,
    head_sequence   bigint NOT NULL DEFAULT 0
);
INSERT INTO feed DEFAULT VALUES;

CREATE TABLE events (
    sequence bigint PRIMARY KEY,
    time     timestamptz NOT NULL,
    payload  bytea NOT NULL
);

-- Each replica overwrites its own rows, so a repeated flush counts nothing twice.
CREATE TABLE traffic (
    minute     timestamptz NOT NULL,
    channel_id text COLLATE "C" NOT NULL,
    replica    text COLLATE "C" NOT NULL,
    counts     jsonb NOT NULL,
    PRIMARY KEY (minute, channel_id, replica)
);
