-- +goose Up
CREATE TABLE products (
    sku        text COLLATE "C" PRIMARY KEY,
    name       text NOT NULL,
    components jsonb NOT NULL,
    revision   bigint NOT NULL
);

CREATE TABLE listings (
    channel_id  text COLLATE "C" NOT NULL,
    listing_sku text COLLATE "C" NOT NULL,
    -- Case is folded in Go, so that look-ups do not depend on the database's locale.
    folded_sku  text COLLATE "C" NOT NULL,
    title       text NOT NULL,
    components  jsonb NOT NULL,
    revision    bigint NOT NULL,
    PRIMARY KEY (channel_id, listing_sku)
);
CREATE INDEX listings_by_folded_sku ON listings (channel_id, folded_sku);

-- The components read upwards: which listing or kit uses a part. An empty channel marks a master SKU.
CREATE TABLE uses (
    part_channel_id text COLLATE "C" NOT NULL,
    part_code       text COLLATE "C" NOT NULL,
    user_channel_id text COLLATE "C" NOT NULL,
    user_code       text COLLATE "C" NOT NULL,
    PRIMARY KEY (part_channel_id, part_code, user_channel_id, user_code)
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
