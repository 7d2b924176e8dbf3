-- +goose Up
-- parts is how many of each master SKU a listing has. shares is what it may show of their last units.
ALTER TABLE listings ADD COLUMN parts jsonb NOT NULL DEFAULT '{}', ADD COLUMN shares json;
CREATE INDEX listings_shared ON listings (channel_id, listing_sku) WHERE shares IS NOT NULL;
-- A scan fills in the parts.
UPDATE connections SET scan_time = NULL;

-- The marketplaces' orders of the last minutes, from which the rates of sale are taken.
CREATE TABLE recent_sales (
    channel_id  text COLLATE "C" NOT NULL,
    listing_sku text COLLATE "C" NOT NULL,
    order_id    text COLLATE "C" NOT NULL,
    order_time  timestamptz NOT NULL,
    units       bigint NOT NULL,
    PRIMARY KEY (channel_id, listing_sku, order_id)
);
CREATE INDEX recent_sales_by_time ON recent_sales (order_time);
