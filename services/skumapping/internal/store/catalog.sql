-- name: lock_catalog
-- Edits take turns: two that are each harmless can close a cycle together.
SELECT pg_advisory_xact_lock(hashtext('tallyport sku mapping'));

-- name: get_products
SELECT sku, name, components, revision FROM products WHERE sku = ANY ($1);

-- name: list_products
SELECT sku, name, components, revision FROM products WHERE sku > $1 ORDER BY sku LIMIT $2;

-- name: save_product
INSERT INTO products (sku, name, components, revision)
VALUES ($1, $2, coalesce($3::jsonb, '[]'), $4)
ON CONFLICT (sku) DO UPDATE SET name = excluded.name, components = excluded.components, revision = excluded.revision;

-- name: get_listings
SELECT channel_id, listing_sku, title, components, revision
FROM unnest($1::text[], $2::text[]) AS wanted (channel_id, listing_sku)
JOIN listings USING (channel_id, listing_sku);

-- name: find_listings
SELECT channel_id, listing_sku, title, components, revision
FROM listings
WHERE channel_id = $1 AND folded_sku = ANY ($2);

-- name: list_listings
SELECT channel_id, listing_sku, title, components, revision
FROM listings
WHERE (channel_id, listing_sku) > ($1, $2) AND ($3 = '' OR channel_id = $3)
ORDER BY channel_id, listing_sku
LIMIT $4;

-- name: save_listing
INSERT INTO listings (channel_id, listing_sku, folded_sku, title, components, revision)
VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (channel_id, listing_sku)
DO UPDATE SET title = excluded.title, components = excluded.components, revision = excluded.revision;

-- name: get_users
SELECT DISTINCT user_channel_id, user_code
FROM unnest($1::text[], $2::text[]) AS wanted (part_channel_id, part_code)
JOIN uses USING (part_channel_id, part_code);

-- name: remove_uses
DELETE FROM uses
USING unnest($1::text[], $2::text[]) AS old (channel_id, code)
WHERE (part_channel_id, part_code, user_channel_id, user_code) = (old.channel_id, old.code, $3, $4);

-- name: add_uses
INSERT INTO uses (part_channel_id, part_code, user_channel_id, user_code)
SELECT DISTINCT channel_id, code, $3::text, $4::text FROM unnest($1::text[], $2::text[]) AS new (channel_id, code);
