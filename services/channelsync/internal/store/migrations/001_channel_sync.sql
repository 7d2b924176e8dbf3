-- +goose Up
-- Locks go: cursors, connections, orders, listings (each in key order), the event feed.

CREATE TABLE connections (
    channel_id        text COLLATE "C" PRIMARY KEY,
    -- A Connection message. Each change takes a new version, which restarts its worker.
    settings          bytea NOT NULL,
    version           uuid NOT NULL DEFAULT gen_random_uuid(),
    credentials       bytea NOT NULL,
    token_health      text NOT NULL DEFAULT 'untried',
    token_expire_time timestamptz,
    -- How far orders have been fetched, and how far those have been carried out.
    poll              json NOT NULL DEFAULT '{}',
    fetched_time      timestamptz,
    orders_in_time    timestamptz,
    -- When someone last asked for a poll, and for one that looks further back.
    poll_asked_time   timestamptz,
    sweep_asked_time  timestamptz,
    -- When its listings were last read from SKU mapping and marked; NULL asks for that.
    scan_time         timestamptz,
    drift_check_time  timestamptz,
    last_error        text NOT NULL DEFAULT '',
    last_error_time   timestamptz
);

CREATE TABLE listings (
    channel_id         text COLLATE "C" NOT NULL REFERENCES connections ON DELETE CASCADE,
    listing_sku        text COLLATE "C" NOT NULL,
    -- From SKU mapping, as of its event mapping_sequence.
    ids                jsonb NOT NULL DEFAULT '{}',
    platform_fulfilled boolean NOT NULL DEFAULT false,
    mapping_sequence   bigint NOT NULL DEFAULT 0,
    skus               text[] COLLATE "C" NOT NULL DEFAULT '{}',
    depends_on         text[] COLLATE "C" NOT NULL DEFAULT '{}',
    -- listing.Mark. At wake_time it is marked again: a promotion turns, or a write is to be read back.
    marks              bigint NOT NULL DEFAULT 1,
    mark_time          timestamptz DEFAULT now(),
    urgent             boolean NOT NULL DEFAULT false,
    resolve            boolean NOT NULL DEFAULT true,
    recheck            boolean NOT NULL DEFAULT false,
    wake_time          timestamptz,
    -- The rest of listing.Listing.
    revision           bigint NOT NULL DEFAULT 0,
    figures            json,
    priority           smallint NOT NULL DEFAULT 0,
    due_time           timestamptz,
    raise_time         timestamptz,
    unsent_time        timestamptz,
    visit_time         timestamptz,
    drift_time         timestamptz,
    failures           integer NOT NULL DEFAULT 0,
    error              text NOT NULL DEFAULT '',
    PRIMARY KEY (channel_id, listing_sku)
) WITH (fillfactor = 80);
-- A short pending list keeps look-ups quick after a bulk load.
CREATE INDEX listings_by_sku ON listings USING gin (skus) WITH (gin_pending_list_limit = 256);
CREATE INDEX listings_by_dependency ON listings USING gin (depends_on) WITH (gin_pending_list_limit = 256);
CREATE INDEX listings_marked ON listings (channel_id, urgent DESC, mark_time) WHERE mark_time IS NOT NULL;
CREATE INDEX listings_to_wake ON listings (channel_id, wake_time) WHERE wake_time IS NOT NULL;
CREATE INDEX listings_due ON listings (channel_id, priority, due_time) WHERE due_time IS NOT NULL;
CREATE INDEX listings_to_raise ON listings (channel_id, raise_time) WHERE raise_time IS NOT NULL;

-- Orders outlive their connection, so that one made anew does not take them for new.
CREATE TABLE orders (
    channel_id  text COLLATE "C" NOT NULL,
    order_id    text COLLATE "C" NOT NULL,
    snapshot    json NOT NULL DEFAULT '{}',
    revision    bigint NOT NULL DEFAULT 0,
    unreported  json,
    due_time    timestamptz,
    attempts    integer NOT NULL DEFAULT 0,
    waiting     text NOT NULL DEFAULT '',
    unmapped    text[],
    update_time timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (channel_id, order_id)
);
CREATE INDEX orders_due ON orders (channel_id, due_time) WHERE due_time IS NOT NULL;
CREATE INDEX orders_unreported ON orders (channel_id, order_id) WHERE unreported IS NOT NULL;
CREATE INDEX orders_waiting ON orders (channel_id, order_id) WHERE waiting <> '';
CREATE INDEX orders_by_age ON orders (update_time);

-- The last event applied of each feed that is followed; NULL before it is.
CREATE TABLE cursors (
    feed     text PRIMARY KEY,
    sequence bigint
);
INSERT INTO cursors (feed) VALUES ('inventory'), ('sku_mapping');

CREATE TABLE leases (
    job    text PRIMARY KEY,
    holder text NOT NULL,
    until  timestamptz NOT NULL
);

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
