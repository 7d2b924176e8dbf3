-- name: ListUnlimited :many
SELECT listing_sku, unlimited, count(*) OVER () AS total FROM listings
WHERE channel_id = @channel AND unlimited <> ''
ORDER BY listing_sku
LIMIT @max_rows;
