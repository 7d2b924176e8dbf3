-- +goose Up
-- What a channel's platform holds and ships by itself. Only a channel that has a platform warehouse has a row.
CREATE TABLE platform_stock (
    channel_id text COLLATE "C" PRIMARY KEY REFERENCES connections ON DELETE CASCADE,
    stock      json NOT NULL DEFAULT '{}',
    sales      json NOT NULL DEFAULT '{}'
);

-- Reports overlap, so each sale is kept for a while after it is in inventory's ledger. due_time is NULL from then on.
CREATE TABLE platform_sales (
    channel_id     text COLLATE "C" NOT NULL,
    order_id       text COLLATE "C" NOT NULL,
    sale_id        text COLLATE "C" NOT NULL,
    listing_sku    text COLLATE "C" NOT NULL,
    quantity       bigint NOT NULL,
    marketplace_id text NOT NULL,
    ship_time      timestamptz NOT NULL,
    due_time       timestamptz DEFAULT now(),
    waiting        text NOT NULL DEFAULT '',
    PRIMARY KEY (channel_id, order_id, sale_id)
);
CREATE INDEX platform_sales_due ON platform_sales (channel_id, due_time) WHERE due_time IS NOT NULL;
CREATE INDEX platform_sales_by_age ON platform_sales (ship_time) WHERE due_time IS NULL;
