-- name: LockPrice :exec
-- A row that does not exist yet locks nothing.
SELECT pg_advisory_xact_lock(hashtextextended(concat_ws('/', 'price', @channel_id::text, @sku::text, @listing_sku::text), 0));

-- name: GetPrice :one
SELECT amount, currency, revision FROM prices
WHERE channel_id = @channel_id AND sku = @sku AND listing_sku = @listing_sku AND start_time = @start_time;

-- name: SavePrice :exec
INSERT INTO prices (channel_id, sku, listing_sku, start_time, amount, currency, revision)
VALUES (@channel_id, @sku, @listing_sku, @start_time, @amount, @currency, @revision)
ON CONFLICT (channel_id, sku, listing_sku, start_time) DO UPDATE
SET amount = excluded.amount, currency = excluded.currency, revision = excluded.revision;

-- name: GetPrices :many
SELECT position, amount, currency
FROM unnest(@channel_ids::text[], @skus::text[], @listing_skus::text[], @times::timestamptz[])
    WITH ORDINALITY AS wanted (channel_id, sku, listing_sku, time, position),
LATERAL (
    SELECT amount, currency FROM prices
    WHERE channel_id = wanted.channel_id AND sku = wanted.sku AND listing_sku = wanted.listing_sku AND start_time <= wanted.time
    ORDER BY start_time DESC
    LIMIT 1
) AS price
WHERE EXISTS (SELECT FROM prices);
