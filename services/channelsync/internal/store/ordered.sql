-- name: SaveOrdered :exec
INSERT INTO ordered_units AS known (account, listing_sku, order_id, order_time, seen_time, units)
VALUES (@account, @listing, @order_id, @order_time, @seen_time, @units)
ON CONFLICT (account, listing_sku, order_id) DO UPDATE SET units = excluded.units, seen_time = excluded.seen_time
WHERE known.units < excluded.units;

-- name: ListOrdered :many
SELECT listing_sku, order_time, seen_time, units FROM ordered_units
WHERE account = @account AND listing_sku = ANY(@names::text[]) AND seen_time > @since
ORDER BY seen_time;

-- name: DeleteOldOrdered :exec
DELETE FROM ordered_units WHERE seen_time < @since;
