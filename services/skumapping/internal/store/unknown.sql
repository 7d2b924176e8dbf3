-- name: list_unknown_uses
SELECT DISTINCT ON (part_code) part_code, user_channel_id, user_code, count(*) OVER (PARTITION BY part_code)
FROM uses
WHERE part_channel_id = '' AND part_code > $1 AND ($2 = '' OR user_channel_id IN ('', $2))
  AND NOT EXISTS (SELECT FROM products WHERE sku = part_code)
ORDER BY part_code, user_channel_id, user_code
LIMIT $3;

-- name: get_products_like
-- A slip in a short SKU can spoil all of its trigrams, hence also its neighbours in the alphabet.
SELECT DISTINCT near.sku FROM unnest($1::text[]) AS wanted (sku), LATERAL (
    (SELECT sku FROM products ORDER BY sku <-> wanted.sku LIMIT 10)
    UNION ALL (SELECT sku FROM products WHERE sku > wanted.sku ORDER BY sku LIMIT 10)
    UNION ALL (SELECT sku FROM products WHERE sku < wanted.sku ORDER BY sku DESC LIMIT 10)
) near;

-- name: has_channel
SELECT EXISTS (SELECT FROM listings WHERE channel_id = $1) OR EXISTS (SELECT FROM rule_sets WHERE channel_id = $1);
