-- name: GetProducts :many
SELECT * FROM products WHERE sku = ANY (@skus::text[]);

-- name: ListProducts :many
SELECT * FROM products WHERE sku > @after ORDER BY sku LIMIT @max_rows;

-- name: Identify :many
SELECT p.sku IS NOT NULL AS is_product, p.declared_value, p.weight_grams, p.size, coalesce(i.sku, '') AS item_code_of
FROM unnest(@codes::text[]) WITH ORDINALITY AS wanted (code, position)
LEFT JOIN LATERAL (SELECT sku, declared_value, weight_grams, size FROM products WHERE sku = wanted.code LIMIT 1) p ON true
LEFT JOIN LATERAL (SELECT sku FROM item_codes WHERE warehouse_id = @warehouse AND code = wanted.code LIMIT 1) i ON true
ORDER BY wanted.position;

-- name: GetListings :many
-- LIMIT keeps this one probe for each key, whatever the statistics say.
SELECT l.channel_id, l.listing_sku, l.title, l.components, l.promotions, l.platform_ids, l.platform_fulfilled, l.gtin, l.revision
FROM unnest(@channels::text[], @codes::text[]) AS wanted (channel, code), LATERAL (
    SELECT * FROM listings WHERE channel_id = wanted.channel AND listing_sku = wanted.code LIMIT 1
) l;

-- name: FindListings :many
SELECT l.channel_id, l.listing_sku, l.title, l.components, l.promotions, l.platform_ids, l.platform_fulfilled, l.gtin, l.revision
FROM (SELECT DISTINCT unnest(@folded_skus::text[]) AS folded) AS wanted, LATERAL (
    SELECT * FROM listings WHERE channel_id = @channel AND folded_sku = wanted.folded OFFSET 0
) l;

-- name: GetMappedListing :one
SELECT channel_id, listing_sku, title, components, promotions, platform_ids, platform_fulfilled, gtin, revision
FROM listing_states
WHERE channel_id = @channel AND listing_sku = @listing_sku AND mapped;

-- name: ListListings :many
SELECT channel_id, listing_sku, title, components, promotions, platform_ids, platform_fulfilled, gtin, revision
FROM listing_states
WHERE CASE WHEN @channel::text = '' THEN (channel_id, listing_sku) > (@after_channel::text, @after_code::text)
           ELSE channel_id = @channel AND listing_sku > @after_code END
  AND (@unmapped_too::boolean OR mapped)
ORDER BY channel_id, listing_sku
LIMIT @max_rows;

-- name: GetUsers :many
SELECT DISTINCT u.user_channel_id AS channel, u.user_code AS code
FROM unnest(@channels::text[], @codes::text[]) AS wanted (channel, code), LATERAL (
    SELECT user_channel_id, user_code FROM uses WHERE part_channel_id = wanted.channel AND part_code = wanted.code OFFSET 0
) u;

-- name: GetRuleFollowers :many
-- The listings that might come to one of the SKUs: by a rule, or as another spelling of one of the users.
SELECT channel_id AS channel, listing_sku AS code FROM listings WHERE candidates && @skus::text[]
UNION
SELECT l.channel_id, l.listing_sku
FROM unnest(@user_channels::text[], @user_codes::text[]) AS users (channel_id, listing_sku)
JOIN listings u USING (channel_id, listing_sku)
JOIN listings l ON l.channel_id = u.channel_id AND l.folded_sku = u.folded_sku AND l.components IS NULL;

-- name: ListRuleFollowers :many
SELECT listing_sku FROM listings WHERE channel_id = @channel AND listing_sku > @after AND components IS NULL ORDER BY listing_sku LIMIT 2000;

-- name: GetRules :one
SELECT rules, revision FROM rule_sets WHERE channel_id = @channel;

-- name: ListHistory :many
SELECT sequence, time, payload FROM history WHERE sequence < @before ORDER BY sequence DESC LIMIT @max_rows;

-- name: ListHistoryOf :many
-- A range in place of equality leaves the planner only the subject's index. It would walk all
-- history for a subject that was once edited often.
SELECT sequence, time, payload
FROM history
WHERE (channel_id, code, sequence) > (@channel::text, @code::text, 0)
  AND (channel_id, code, sequence) < (@channel, @code, @before::bigint)
ORDER BY channel_id DESC, code DESC, sequence DESC
LIMIT @max_rows;

-- name: ListUnmapped :many
SELECT channel_id, listing_sku, title, gtin, seen_count, last_seen_time, (
    SELECT coalesce(jsonb_agg(best), '[]') FROM (
        SELECT sku, name, coalesce(ltrim(p.gtin, '0') = ltrim(queued.gtin, '0'), false) AS same_gtin,
               similarity(sku, queued.listing_sku) AS sku_similarity, similarity(name, queued.title) AS title_similarity
        FROM (
            (SELECT sku, name, gtin FROM products WHERE ltrim(gtin, '0') = ltrim(queued.gtin, '0') AND gtin IS NOT NULL LIMIT 5)
            UNION (SELECT sku, name, gtin FROM products ORDER BY sku <-> queued.listing_sku LIMIT 10)
            UNION (SELECT sku, name, gtin FROM products WHERE queued.title <> '' ORDER BY name <-> queued.title LIMIT 10)
        ) p
        WHERE ltrim(p.gtin, '0') = ltrim(queued.gtin, '0') OR sku % queued.listing_sku OR name % queued.title
        ORDER BY 3 DESC, similarity(sku, queued.listing_sku) + similarity(name, queued.title) DESC, sku
        LIMIT 5
    ) best
) AS suggestions
FROM (
    SELECT channel_id, listing_sku, title, gtin, seen_count, last_seen_time FROM listings l
    WHERE components IS NULL AND (found_sku = ANY (candidates)) IS NOT TRUE
      AND NOT (SELECT mapped FROM listing_states s WHERE s.channel_id = l.channel_id AND s.listing_sku = l.listing_sku)
      AND (@channel::text = '' OR channel_id = @channel)
      AND CASE WHEN @after_channel::text = '' THEN true
               WHEN @channel = '' THEN (-seen_count, channel_id, listing_sku) > (-sqlc.arg(after_seen)::bigint, @after_channel, @after_code::text)
               ELSE (-seen_count, listing_sku) > (-sqlc.arg(after_seen)::bigint, @after_code) END
    ORDER BY -seen_count, channel_id, listing_sku
    LIMIT @max_rows
) queued
ORDER BY -seen_count, channel_id, listing_sku;
