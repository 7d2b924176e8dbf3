-- name: save_price
INSERT INTO prices (channel_id, sku, listing_sku, start_time, amount, currency) VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (channel_id, sku, listing_sku, start_time) DO UPDATE SET amount = excluded.amount, currency = excluded.currency;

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
