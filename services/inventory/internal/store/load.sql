-- name: GetReservations :many
SELECT reservations.*
FROM unnest(@channel_ids::text[], @order_ids::text[]) AS wanted (channel_id, order_id)
JOIN order_keys k ON k.channel_id = wanted.channel_id AND k.order_id = wanted.order_id
JOIN reservations ON reservations.id = k.reservation_id;

-- name: GetSizes :many
SELECT coalesce((
    SELECT allocation_count
    FROM order_keys k JOIN reservations r ON r.id = k.reservation_id
    WHERE k.channel_id = wanted.channel_id AND k.order_id = wanted.order_id
), 0)::integer AS size
FROM unnest(@channel_ids::text[], @order_ids::text[]) WITH ORDINALITY AS wanted (channel_id, order_id, position)
ORDER BY position;

-- name: GetRows :many
SELECT sqlc.embed(stock), stock.ctid::tid AS position, stock.xmin::text::bigint AS writer
FROM unnest(@warehouse_ids::text[], @skus::text[]) AS wanted (warehouse_id, sku)
JOIN stock ON stock.warehouse_id = wanted.warehouse_id AND stock.sku = wanted.sku;

-- name: GetActiveAllotments :many
-- One walk of the index serves all rows. It may find allotments of rows that were not asked for.
SELECT * FROM allotments
WHERE active AND warehouse_id = ANY (@warehouse_ids::text[]) AND sku = ANY (@skus::text[])
ORDER BY id;

-- name: GetAllotments :many
SELECT allotments.*
FROM unnest(@warehouse_ids::text[], @skus::text[], @ids::text[]) AS wanted (warehouse_id, sku, id)
JOIN allotments ON allotments.warehouse_id = wanted.warehouse_id AND allotments.sku = wanted.sku AND allotments.id = wanted.id;

-- name: GetClock :one
SELECT clock_timestamp()::timestamptz AS now;
