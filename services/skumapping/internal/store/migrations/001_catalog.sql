-- +goose Up
CREATE EXTENSION IF NOT EXISTS pg_trgm;

CREATE TABLE products (
    sku            text COLLATE "C" PRIMARY KEY,
    name           text NOT NULL,
    components     jsonb,
    gtin           text,
    hs_code        text,
    declared_value jsonb,
    warehouses     jsonb,
    revision       bigint NOT NULL
);
-- A UPC and the EAN with a leading zero are the same number.
CREATE INDEX products_by_gtin ON products (ltrim(gtin, '0')) WHERE gtin IS NOT NULL;
-- GiST finds the nearest few. GIN would go through all that are similar, which in one seller's catalog is most.
CREATE INDEX products_by_similar_sku ON products USING gist (sku gist_trgm_ops (siglen = 64));
CREATE INDEX products_by_similar_name ON products USING gist (name gist_trgm_ops (siglen = 128));

CREATE TABLE item_codes (
    warehouse_id text COLLATE "C" NOT NULL,
    code         text COLLATE "C" NOT NULL,
    sku          text COLLATE "C" NOT NULL REFERENCES products,
    PRIMARY KEY (warehouse_id, code)
);
CREATE INDEX item_codes_by_sku ON item_codes (sku);

CREATE TABLE rule_sets (
    channel_id text COLLATE "C" PRIMARY KEY,
    rules      jsonb,
    revision   bigint NOT NULL
);

-- Every listing that was set, imported or ordered. One with no components follows the rules.
CREATE TABLE listings (
    channel_id         text COLLATE "C" NOT NULL,
    listing_sku        text COLLATE "C" NOT NULL,
    -- Case is folded in Go, so that look-ups do not depend on the database's locale.
    folded_sku         text COLLATE "C" NOT NULL,
    title              text NOT NULL DEFAULT '',
    components         jsonb,
    promotions         jsonb,
    platform_ids       jsonb,
    platform_fulfilled boolean NOT NULL DEFAULT false,
    gtin               text,
    -- The master SKUs that the rules would read it as. Which of them exist is found when it is
    -- read, so creating a product maps its listings without touching them.
    candidates         text[] COLLATE "C",
    seen_count         bigint NOT NULL DEFAULT 0,
    last_seen_time     timestamptz,
    revision           bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (channel_id, listing_sku)
);
CREATE INDEX listings_by_folded_sku ON listings (channel_id, folded_sku);
CREATE INDEX listings_by_candidate ON listings USING gin (candidates) WHERE candidates IS NOT NULL;
CREATE INDEX listings_by_demand ON listings ((-seen_count), channel_id, listing_sku) WHERE components IS NULL;

-- Mirrors Lookup.Meaning in the Go, for lists.
CREATE VIEW listing_states AS
SELECT *, components IS NOT NULL
    OR EXISTS (SELECT FROM products WHERE sku = ANY (l.candidates))
    OR (SELECT count(*) FROM listings v WHERE v.channel_id = l.channel_id AND v.folded_sku = l.folded_sku AND v.components IS NOT NULL) = 1
    AS mapped
FROM listings l;

-- The feed's events again, kept for good. An empty channel marks a product, and an empty code a channel's rules.
CREATE TABLE history (
    sequence   bigint PRIMARY KEY,
    time       timestamptz NOT NULL,
    channel_id text COLLATE "C" NOT NULL,
    code       text COLLATE "C" NOT NULL,
    payload    bytea NOT NULL
);
CREATE INDEX history_by_subject ON history (channel_id, code, sequence);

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
