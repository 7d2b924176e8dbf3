-- +goose Up
-- How far a channel's listings have been fetched from its platform.
CREATE TABLE catalogues (
    channel_id text COLLATE "C" PRIMARY KEY REFERENCES connections ON DELETE CASCADE,
    progress   json NOT NULL,
    -- When an order last named a listing that is not among the offers.
    asked_time timestamptz,
    -- For the status: as of when SKU mapping has the platform's listings, and what stands in the way.
    fetch_time timestamptz,
    problem    text NOT NULL DEFAULT ''
);

-- What the platform sells. Comparing a fetch with this spares SKU mapping all that has not changed.
CREATE TABLE offers (
    channel_id    text COLLATE "C" NOT NULL REFERENCES catalogues ON DELETE CASCADE,
    key           text COLLATE "C" NOT NULL,
    listing_sku   text COLLATE "C" NOT NULL,
    item          text COLLATE "C" NOT NULL,
    -- catalogue.Seen, and the round that saw it last.
    offer         jsonb NOT NULL,
    missing       boolean NOT NULL DEFAULT false,
    was_fulfilled boolean NOT NULL,
    round         bigint NOT NULL,
    PRIMARY KEY (channel_id, key)
) WITH (fillfactor = 80);
CREATE INDEX offers_by_listing ON offers (channel_id, listing_sku);
CREATE INDEX offers_by_item ON offers (channel_id, item) WHERE item <> '';

-- Listings that are to be compared with the offers. Rows are only added and removed, so no writer waits for another.
CREATE TABLE reviews (
    channel_id  text COLLATE "C" NOT NULL REFERENCES catalogues ON DELETE CASCADE,
    id          bigint GENERATED ALWAYS AS IDENTITY,
    listing_sku text COLLATE "C" NOT NULL,
    -- One of its offers is new, or has changed.
    changed     boolean NOT NULL DEFAULT false,
    PRIMARY KEY (channel_id, id)
);

ALTER TABLE listings ADD COLUMN gone boolean NOT NULL DEFAULT false;
CREATE INDEX listings_gone ON listings (channel_id, listing_sku) WHERE gone;
