-- +goose Up
ALTER TABLE listings
    -- More of listing.Listing. Unlike figures, slots are kept when the listing's ids change.
    ADD COLUMN slots        json,
    ADD COLUMN addresses    text[] COLLATE "C",
    ADD COLUMN unwritable   boolean NOT NULL DEFAULT false,
    ADD COLUMN exposed_time timestamptz,
    -- What its methods make of it, for counts and filters.
    ADD COLUMN change          text NOT NULL DEFAULT 'unread',
    ADD COLUMN sells_unmanaged boolean NOT NULL DEFAULT false,
    ADD COLUMN exposure        bigint NOT NULL DEFAULT 0;

-- Every figure so far is managed. The mark has the other columns filled in.
UPDATE listings
SET marks = marks + 1, mark_time = coalesce(mark_time, now()), slots = (
    SELECT json_agg(json_build_object('ids', ids, 'location', figure -> 'location', 'care', 'managed'))
    FROM json_array_elements(figures) AS figure
);

CREATE INDEX listings_by_address ON listings USING gin (addresses) WITH (gin_pending_list_limit = 256);
CREATE INDEX listings_by_change ON listings (channel_id, change, listing_sku) WHERE change <> 'unchanged';
CREATE INDEX listings_unmanaged ON listings (channel_id, listing_sku) WHERE sells_unmanaged;
CREATE INDEX listings_exposed ON listings (channel_id, listing_sku) WHERE exposure > 0;
