-- +goose Up
-- listing.Listing.Unlimited, for counts and filters.
ALTER TABLE listings ADD COLUMN unlimited text NOT NULL DEFAULT '';
CREATE INDEX listings_unlimited ON listings (channel_id, listing_sku) WHERE unlimited <> '';
