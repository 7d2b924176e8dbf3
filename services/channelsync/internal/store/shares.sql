-- name: SaveSale :exec
INSERT INTO recent_sales (channel_id, listing_sku, order_id, order_time, units) VALUES (@channel, @listing, @order_id, @order_time, @units)
ON CONFLICT DO NOTHING;

-- name: ListRecentSales :many
SELECT channel_id, listing_sku, order_time, count(*) AS orders, sum(units)::bigint AS units FROM recent_sales
WHERE order_time > @since
GROUP BY channel_id, listing_sku, order_time
ORDER BY order_time;

-- name: DeleteOldSales :exec
DELETE FROM recent_sales WHERE order_time < @since;

-- name: ListSKUsOf :many
SELECT DISTINCT unnest(l.skus)::text
FROM unnest(@channels::text[], @names::text[]) AS wanted (channel, code), LATERAL (
    SELECT skus FROM listings WHERE (channel_id, listing_sku) = (wanted.channel, wanted.code) OFFSET 0
) AS l;

-- name: ListShared :many
SELECT channel_id, listing_sku FROM listings WHERE shares IS NOT NULL;

-- name: SaveShares :exec
UPDATE listings SET shares = @shares WHERE channel_id = @channel AND listing_sku = @listing;
