-- name: GetWritingSessions :many
SELECT backend_xid::text::bigint AS transaction, pid::integer AS pid, application_name::text AS application
FROM pg_stat_activity
WHERE backend_xid IS NOT NULL;

-- name: FindHeldOrders :many
-- A row is held if SKIP LOCKED passes over it. Its xmax then names the transaction.
SELECT k.channel_id, k.order_id, held.transaction::text::bigint AS transaction
FROM unnest(@channel_ids::text[], @order_ids::text[]) AS wanted (channel_id, order_id)
JOIN order_keys k ON k.channel_id = wanted.channel_id AND k.order_id = wanted.order_id
JOIN reservations r ON r.id = k.reservation_id,
LATERAL (
    SELECT k.xmax AS transaction
    WHERE NOT EXISTS (SELECT FROM order_keys free WHERE free.channel_id = k.channel_id AND free.order_id = k.order_id FOR UPDATE SKIP LOCKED)
    UNION ALL
    SELECT r.xmax
    WHERE NOT EXISTS (SELECT FROM reservations free WHERE free.id = r.id FOR NO KEY UPDATE SKIP LOCKED)
    LIMIT 1
) AS held;

-- name: FindHeldRows :many
SELECT s.warehouse_id, s.sku, s.xmax::text::bigint AS transaction
FROM unnest(@warehouse_ids::text[], @skus::text[]) AS wanted (warehouse_id, sku)
JOIN stock s ON s.warehouse_id = wanted.warehouse_id AND s.sku = wanted.sku
WHERE NOT EXISTS (SELECT FROM stock free WHERE free.warehouse_id = s.warehouse_id AND free.sku = s.sku FOR NO KEY UPDATE SKIP LOCKED);

-- name: FindHeldTransfers :many
SELECT t.id, t.xmax::text::bigint AS transaction
FROM transfers t
WHERE t.id = ANY (@ids::text[]) AND NOT EXISTS (SELECT FROM transfers free WHERE free.id = t.id FOR UPDATE SKIP LOCKED);
