-- name: lock_catalog
-- Edits take turns: two that are each harmless can close a cycle together.
SELECT pg_advisory_xact_lock(hashtext('tallyport sku mapping'));

-- name: share_catalog
-- Keeps the rules from changing under a sighting, which stores what they make of it.
SELECT pg_advisory_xact_lock_shared(hashtext('tallyport sku mapping'));

-- name: limit_lock_wait
SET LOCAL lock_timeout = '500ms';

-- name: save_products
INSERT INTO products (sku, name, components, gtin, hs_code, declared_value, warehouses, revision)
SELECT sku, name, components, gtin, hs_code, declared_value, warehouses, revision
FROM json_populate_recordset(NULL::products, $1)
ON CONFLICT (sku) DO UPDATE
SET name = excluded.name, components = excluded.components, gtin = excluded.gtin, hs_code = excluded.hs_code,
    declared_value = excluded.declared_value, warehouses = excluded.warehouses, revision = excluded.revision;

-- name: remove_item_codes
DELETE FROM item_codes WHERE sku = $1;

-- name: add_item_code
INSERT INTO item_codes (warehouse_id, code, sku) VALUES ($1, $2, $3);

-- name: save_listings
INSERT INTO listings (channel_id, listing_sku, folded_sku, title, components, promotions, platform_ids, platform_fulfilled, gtin, candidates, revision)
SELECT channel_id, listing_sku, folded_sku, title, components, promotions, platform_ids, platform_fulfilled, gtin, candidates, revision
FROM json_populate_recordset(NULL::listings, $1)
ON CONFLICT (channel_id, listing_sku) DO UPDATE
SET title = excluded.title, components = excluded.components, promotions = excluded.promotions, platform_ids = excluded.platform_ids,
    platform_fulfilled = excluded.platform_fulfilled, gtin = excluded.gtin, candidates = excluded.candidates, revision = excluded.revision;

-- name: save_candidates
INSERT INTO listings (channel_id, listing_sku, folded_sku, candidates)
SELECT channel_id, listing_sku, folded_sku, candidates FROM json_populate_recordset(NULL::listings, $1)
ON CONFLICT (channel_id, listing_sku) DO UPDATE SET candidates = excluded.candidates;

-- name: record_sightings
INSERT INTO listings (channel_id, listing_sku, folded_sku, candidates, seen_count, last_seen_time)
SELECT channel_id, listing_sku, folded_sku, candidates, 1, now() FROM json_populate_recordset(NULL::listings, $1) ORDER BY listing_sku
ON CONFLICT (channel_id, listing_sku) DO UPDATE SET seen_count = listings.seen_count + 1, last_seen_time = now();

-- name: delete_listing
DELETE FROM listings WHERE channel_id = $1 AND listing_sku = $2;

-- name: save_rules
INSERT INTO rule_sets (channel_id, rules, revision) VALUES ($1, $2, $3)
ON CONFLICT (channel_id) DO UPDATE SET rules = $2, revision = $3;

-- name: remove_uses
DELETE FROM uses
WHERE ctid = ANY (ARRAY(
    SELECT (SELECT ctid FROM uses WHERE (part_channel_id, part_code, user_channel_id, user_code) = (old.a, old.b, old.c, old.d))
    FROM unnest($1::text[], $2::text[], $3::text[], $4::text[]) AS old (a, b, c, d)
));

-- name: add_uses
INSERT INTO uses (part_channel_id, part_code, user_channel_id, user_code)
SELECT DISTINCT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[]);

-- name: copy_to_history
INSERT INTO history (sequence, time, channel_id, code, payload)
SELECT sequence, time, channel_id, code, payload
FROM unnest($2::text[], $3::text[]) WITH ORDINALITY AS subjects (channel_id, code, position)
JOIN events ON sequence = $1::bigint + position;
