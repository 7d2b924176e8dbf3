-- name: LockCatalog :exec
-- Edits take turns: two that are each harmless can close a cycle together.
SELECT pg_advisory_xact_lock(hashtext('tallyport sku mapping'));

-- name: ShareCatalog :exec
-- Keeps the rules from changing under a sighting, which stores what they make of it.
SELECT pg_advisory_xact_lock_shared(hashtext('tallyport sku mapping'));

-- name: LimitLockWait :exec
SELECT set_config('lock_timeout', '500ms', true);

-- name: SaveProducts :exec
INSERT INTO products (sku, name, components, gtin, hs_code, declared_value, weight_grams, size, warehouses, revision)
SELECT sku, name, components, gtin, hs_code, declared_value, weight_grams, size, warehouses, revision
FROM json_populate_recordset(NULL::products, @rows::json)
ON CONFLICT (sku) DO UPDATE
SET name = excluded.name, components = excluded.components, gtin = excluded.gtin, hs_code = excluded.hs_code,
    declared_value = excluded.declared_value, weight_grams = excluded.weight_grams, size = excluded.size,
    warehouses = excluded.warehouses, revision = excluded.revision;

-- name: RemoveItemCodes :exec
DELETE FROM item_codes WHERE sku = @sku;

-- name: AddItemCode :exec
INSERT INTO item_codes (warehouse_id, code, sku) VALUES (@warehouse, @code, @sku);

-- name: SaveListings :exec
INSERT INTO listings (channel_id, listing_sku, folded_sku, title, components, promotions, platform_ids, platform_fulfilled, gtin, candidates, revision, found_sku)
SELECT channel_id, listing_sku, folded_sku, title, components, promotions, platform_ids, platform_fulfilled, gtin, candidates, revision,
       (SELECT min(sku) FROM products WHERE sku = ANY (candidates))
FROM json_populate_recordset(NULL::listings, @rows::json)
ON CONFLICT (channel_id, listing_sku) DO UPDATE
SET title = excluded.title, components = excluded.components, promotions = excluded.promotions, platform_ids = excluded.platform_ids,
    platform_fulfilled = excluded.platform_fulfilled, gtin = excluded.gtin, candidates = excluded.candidates, revision = excluded.revision,
    found_sku = excluded.found_sku;

-- name: SaveCandidates :exec
INSERT INTO listings (channel_id, listing_sku, folded_sku, candidates, found_sku)
SELECT channel_id, listing_sku, folded_sku, candidates, (SELECT min(sku) FROM products WHERE sku = ANY (candidates))
FROM json_populate_recordset(NULL::listings, @rows::json)
ON CONFLICT (channel_id, listing_sku) DO UPDATE SET candidates = excluded.candidates, found_sku = excluded.found_sku;

-- name: RecordSightings :exec
INSERT INTO listings (channel_id, listing_sku, folded_sku, candidates, found_sku, seen_count, last_seen_time)
SELECT channel_id, listing_sku, folded_sku, candidates, (SELECT min(sku) FROM products WHERE sku = ANY (candidates)), 1, now()
FROM json_populate_recordset(NULL::listings, @rows::json) ORDER BY listing_sku
ON CONFLICT (channel_id, listing_sku) DO UPDATE SET seen_count = listings.seen_count + 1, last_seen_time = now();

-- name: DeleteListing :exec
DELETE FROM listings WHERE channel_id = @channel AND listing_sku = @listing_sku;

-- name: SaveRules :exec
INSERT INTO rule_sets (channel_id, rules, revision) VALUES (@channel, @rules, @revision)
ON CONFLICT (channel_id) DO UPDATE SET rules = excluded.rules, revision = excluded.revision;

-- name: RemoveUses :exec
DELETE FROM uses
WHERE ctid = ANY (ARRAY(
    SELECT (SELECT ctid FROM uses WHERE (part_channel_id, part_code, user_channel_id, user_code) = (old.a, old.b, old.c, old.d))
    FROM unnest(@part_channels::text[], @part_codes::text[], @user_channels::text[], @user_codes::text[]) AS old (a, b, c, d)
));

-- name: AddUses :exec
INSERT INTO uses (part_channel_id, part_code, user_channel_id, user_code, found)
SELECT DISTINCT part_channel, part, user_channel, user_code, part_channel = '' AND (SELECT true FROM products WHERE sku = part) IS NOT NULL
FROM unnest(@part_channels::text[], @part_codes::text[], @user_channels::text[], @user_codes::text[]) AS new (part_channel, part, user_channel, user_code);

-- name: CopyToHistory :exec
INSERT INTO history (sequence, time, channel_id, code, payload)
SELECT sequence, time, channel_id, code, payload
FROM unnest(@channels::text[], @codes::text[]) WITH ORDINALITY AS subjects (channel_id, code, position)
JOIN events ON sequence = sqlc.arg(head)::bigint + position;
