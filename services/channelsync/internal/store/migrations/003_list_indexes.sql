-- +goose Up
-- The few listings that are in trouble, among a catalogue of any size.
CREATE INDEX listings_unsent ON listings (channel_id, listing_sku) WHERE unsent_time IS NOT NULL;
CREATE INDEX listings_failing ON listings (channel_id, listing_sku) WHERE error <> '';
CREATE INDEX listings_drifted ON listings (channel_id, listing_sku, drift_time) WHERE drift_time IS NOT NULL;
