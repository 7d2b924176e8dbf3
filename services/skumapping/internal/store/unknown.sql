-- name: ListUnknownUses :many
SELECT DISTINCT ON (part_code) part_code, user_channel_id, user_code, count(*) OVER (PARTITION BY part_code) AS users
FROM uses
WHERE part_channel_id = '' AND NOT found AND part_code > @after AND (@channel::text = '' OR user_channel_id IN ('', @channel))
  AND NOT EXISTS (SELECT FROM products WHERE sku = part_code)
ORDER BY part_code, user_channel_id, user_code
LIMIT @max_rows;

-- name: GetProductsLike :many
-- A slip in a short SKU can spoil all of its trigrams, hence also its neighbours in the alphabet.
SELECT DISTINCT near.sku FROM unnest(@skus::text[]) AS wanted (sku), LATERAL (
    (SELECT sku FROM products ORDER BY sku <-> wanted.sku LIMIT 10)
    UNION ALL (SELECT sku FROM products WHERE sku > wanted.sku ORDER BY sku LIMIT 10)
    UNION ALL (SELECT sku FROM products WHERE sku < wanted.sku ORDER BY sku DESC LIMIT 10)
) near;

-- name: HasChannel :one
SELECT EXISTS (SELECT FROM listings l WHERE l.channel_id = @channel) OR EXISTS (SELECT FROM rule_sets r WHERE r.channel_id = @channel) AS known;
