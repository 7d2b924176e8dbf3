-- name: lock_price
-- A row that does not exist yet locks nothing.
SELECT pg_advisory_xact_lock(hashtextextended(concat_ws('/', 'price', $1::text, $2::text, $3::text), 0));

-- name: get_price
SELECT amount, currency, revision FROM prices WHERE channel_id = $1 AND sku = $2 AND listing_sku = $3 AND start_time = $4;

-- name: save_price
INSERT INTO prices (channel_id, sku, listing_sku, start_time, amount, currency, revision) VALUES ($1, $2, $3, $4, $5, $6, $7)
ON CONFLICT (channel_id, sku, listing_sku, start_time) DO UPDATE SET amount = $5, currency = $6, revision = $7;

-- name: get_prices
SELECT position, amount, currency
FROM unnest($1::text[], $2::text[], $3::text[], $4::timestamptz[]) WITH ORDINALITY AS wanted (channel_id, sku, listing_sku, time, position),
LATERAL (
    SELECT amount, currency FROM prices
    WHERE channel_id = wanted.channel_id AND sku = wanted.sku AND listing_sku = wanted.listing_sku AND start_time <= wanted.time
    ORDER BY start_time DESC
    LIMIT 1
) AS price
WHERE EXISTS (SELECT FROM prices);
