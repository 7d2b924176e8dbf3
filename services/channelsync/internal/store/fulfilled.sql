-- name: GetPlatformStock :many
SELECT stock, sales FROM platform_stock WHERE channel_id = @channel;

-- name: SavePlatformStock :exec
INSERT INTO platform_stock (channel_id, stock) VALUES (@channel, @stock)
ON CONFLICT (channel_id) DO UPDATE SET stock = excluded.stock;

-- name: SaveSalesProgress :exec
UPDATE platform_stock SET sales = @sales WHERE channel_id = @channel;

-- name: AddPlatformSales :exec
INSERT INTO platform_sales (channel_id, order_id, sale_id, listing_sku, quantity, marketplace_id, ship_time)
SELECT @channel::text, order_id, sale_id, listing_sku, quantity, marketplace_id, ship_time
FROM unnest(@orders::text[], @sales::text[], @listings::text[], @quantities::bigint[], @marketplaces::text[], @ship_times::timestamptz[])
    AS new (order_id, sale_id, listing_sku, quantity, marketplace_id, ship_time)
ORDER BY order_id, sale_id
ON CONFLICT DO NOTHING;

-- name: ListDuePlatformSales :many
SELECT order_id, sale_id, listing_sku, quantity, marketplace_id, ship_time, waiting FROM platform_sales
WHERE channel_id = @channel AND due_time <= now()
ORDER BY due_time
LIMIT @max_rows;

-- name: FinishPlatformSales :exec
UPDATE platform_sales AS s
SET waiting = tried.waiting, due_time = CASE WHEN tried.waiting <> '' THEN now() + @backoff::interval END
FROM unnest(@orders::text[], @sales::text[], @waiting::text[]) AS tried (order_id, sale_id, waiting)
WHERE (s.channel_id, s.order_id, s.sale_id) = (@channel::text, tried.order_id, tried.sale_id) AND s.due_time IS NOT NULL;

-- name: WakePlatformSales :exec
UPDATE platform_sales SET due_time = now() WHERE channel_id = @channel AND due_time > now();

-- name: CountPlatformWork :one
-- has_listings goes by Listing.IsTheirs.
SELECT count(*) AS waiting_sales, coalesce(min(waiting), '')::text AS waiting_for,
    EXISTS (
        SELECT FROM listings AS l
        WHERE l.channel_id = @channel AND NOT l.deleted AND (l.platform_fulfilled OR l.unwritable AND l.figures IS NULL)
    ) AS has_listings
FROM platform_sales WHERE platform_sales.channel_id = @channel AND due_time IS NOT NULL AND waiting <> '';

-- name: PrunePlatformSales :execrows
DELETE FROM platform_sales
WHERE (channel_id, order_id, sale_id) IN (
    SELECT channel_id, order_id, sale_id FROM platform_sales
    WHERE due_time IS NULL AND ship_time < now() - @age::interval
    LIMIT 10000 FOR UPDATE SKIP LOCKED
);
