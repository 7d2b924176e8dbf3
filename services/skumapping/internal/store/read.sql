-- name: get_products
SELECT sku, name, components, coalesce(gtin, ''), coalesce(hs_code, ''), coalesce(declared_value, '{}'), warehouses, revision
FROM products WHERE sku = ANY ($1);

-- name: list_products
SELECT sku, name, components, coalesce(gtin, ''), coalesce(hs_code, ''), coalesce(declared_value, '{}'), warehouses, revision
FROM products WHERE sku > $1 ORDER BY sku LIMIT $2;

-- name: identify
SELECT EXISTS (SELECT FROM products WHERE sku = wanted.code),
       coalesce((SELECT sku FROM item_codes WHERE warehouse_id = $1 AND code = wanted.code), ''),
       coalesce((SELECT declared_value FROM products WHERE sku = wanted.code), '{}')
FROM unnest($2::text[]) WITH ORDINALITY AS wanted (code, position)
ORDER BY position;

-- name: get_listings
-- LIMIT keeps this one probe for each key, whatever the statistics say.
SELECT l.* FROM unnest($1::text[], $2::text[]) AS wanted (channel_id, listing_sku), LATERAL (
    SELECT channel_id, listing_sku, title, components, promotions, coalesce(platform_ids, '{}'), platform_fulfilled, coalesce(gtin, ''), revision
    FROM listings WHERE channel_id = wanted.channel_id AND listing_sku = wanted.listing_sku LIMIT 1
) l;

-- name: find_listings
SELECT l.* FROM (SELECT DISTINCT unnest($2::text[])) AS wanted (folded_sku), LATERAL (
    SELECT channel_id, listing_sku, title, components, promotions, coalesce(platform_ids, '{}'), platform_fulfilled, coalesce(gtin, ''), revision
    FROM listings WHERE channel_id = $1 AND folded_sku = wanted.folded_sku OFFSET 0
) l;

-- name: get_mapped_listing
SELECT channel_id, listing_sku, title, components, promotions, coalesce(platform_ids, '{}'), platform_fulfilled, coalesce(gtin, ''), revision
FROM listing_states
WHERE channel_id = $1 AND listing_sku = $2 AND mapped;

-- name: list_listings
SELECT channel_id, listing_sku, title, components, promotions, coalesce(platform_ids, '{}'), platform_fulfilled, coalesce(gtin, ''), revision
FROM listing_states
WHERE (channel_id, listing_sku) > ($1, $2) AND ($3 = '' OR channel_id = $3) AND (mapped OR $5)
ORDER BY channel_id, listing_sku
LIMIT $4;

-- name: get_users
SELECT DISTINCT u.* FROM unnest($1::text[], $2::text[]) AS wanted (channel_id, code), LATERAL (
    SELECT user_channel_id, user_code FROM uses WHERE part_channel_id = wanted.channel_id AND part_code = wanted.code OFFSET 0
) u;

-- name: get_rule_followers
-- The listings that might come to one of $1: by a rule, or as another spelling of one of $2 and $3.
SELECT channel_id, listing_sku FROM listings WHERE candidates && $1
UNION
SELECT l.channel_id, l.listing_sku
FROM unnest($2::text[], $3::text[]) AS users (channel_id, listing_sku)
JOIN listings u USING (channel_id, listing_sku)
JOIN listings l ON l.channel_id = u.channel_id AND l.folded_sku = u.folded_sku AND l.components IS NULL;

-- name: list_rule_followers
SELECT listing_sku FROM listings WHERE channel_id = $1 AND listing_sku > $2 AND components IS NULL ORDER BY listing_sku LIMIT 2000;

-- name: get_rules
SELECT channel_id, rules, revision FROM rule_sets WHERE channel_id = $1;

-- name: list_history
SELECT sequence, time, payload
FROM history
WHERE ($1::bigint = 0 OR sequence < $1) AND (($2 = '' AND $3 = '') OR (channel_id = $2 AND code = $3))
ORDER BY sequence DESC
LIMIT $4;

-- name: list_unmapped
SELECT channel_id, listing_sku, title, coalesce(gtin, ''), seen_count, last_seen_time, (
    SELECT jsonb_agg(best) FROM (
        SELECT sku, name, coalesce(ltrim(p.gtin, '0') = ltrim(queued.gtin, '0'), false) AS same_gtin,
               similarity(sku, queued.listing_sku) AS sku_similarity, similarity(name, queued.title) AS title_similarity
        FROM (
            (SELECT * FROM products WHERE ltrim(gtin, '0') = ltrim(queued.gtin, '0') AND gtin IS NOT NULL LIMIT 5)
            UNION (SELECT * FROM products ORDER BY sku <-> queued.listing_sku LIMIT 10)
            UNION (SELECT * FROM products WHERE queued.title <> '' ORDER BY name <-> queued.title LIMIT 10)
        ) p
        WHERE ltrim(p.gtin, '0') = ltrim(queued.gtin, '0') OR sku % queued.listing_sku OR name % queued.title
        ORDER BY 3 DESC, similarity(sku, queued.listing_sku) + similarity(name, queued.title) DESC, sku
        LIMIT 5
    ) best
)
FROM (
    SELECT * FROM listing_states
    WHERE components IS NULL AND NOT mapped AND ($4 = '' OR channel_id = $4)
      AND ($2 = '' OR (-seen_count, channel_id, listing_sku) > (-$1::bigint, $2, $3))
    ORDER BY -seen_count, channel_id, listing_sku
    LIMIT $5
) queued
ORDER BY -seen_count, channel_id, listing_sku;
