-- +goose Up
-- What the last days' orders have of each listing, on a platform that shows some orders late.
-- It is kept by account, whose connections share their figures.
CREATE TABLE ordered_units (
    account     text COLLATE "C" NOT NULL,
    listing_sku text COLLATE "C" NOT NULL,
    order_id    text COLLATE "C" NOT NULL,
    order_time  timestamptz NOT NULL,
    seen_time   timestamptz NOT NULL,
    units       bigint NOT NULL,
    PRIMARY KEY (account, listing_sku, order_id)
);
