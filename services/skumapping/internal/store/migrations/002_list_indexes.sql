-- +goose Up
-- Two hints let the lists of what needs attention pass over all that does not. Products are never
-- deleted, so a hint cannot turn false, and a row that lacks one is only read in vain.

-- One of the listing's candidates that exists. It counts only while it is still a candidate.
ALTER TABLE listings ADD COLUMN found_sku text COLLATE "C";
DROP INDEX listings_by_demand;
CREATE INDEX listings_queued ON listings ((-seen_count), channel_id, listing_sku)
WHERE components IS NULL AND (found_sku = ANY (candidates)) IS NOT TRUE;
CREATE INDEX listings_queued_by_channel ON listings (channel_id, (-seen_count), listing_sku)
WHERE components IS NULL AND (found_sku = ANY (candidates)) IS NOT TRUE;

-- The part is a master SKU that has a product record.
ALTER TABLE uses ADD COLUMN found boolean NOT NULL DEFAULT false;
CREATE INDEX uses_unknown ON uses (part_code, user_channel_id, user_code) WHERE part_channel_id = '' AND NOT found;
CREATE INDEX uses_unknown_by_channel ON uses (user_channel_id, part_code) WHERE part_channel_id = '' AND NOT found;
