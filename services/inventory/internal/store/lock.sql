-- name: PrepareToLock :one
SELECT stamp::text AS stamp, pg_current_xact_id()::xid::text::bigint AS transaction, set_config('lock_timeout', @patience::text, true) AS patience
FROM network;

-- name: SetPatience :execrows
SELECT set_config('lock_timeout', @patience::text, true);

-- name: LockOrders :many
-- A row that does not exist locks nothing, so a new key is inserted. DO UPDATE ... WHERE false
-- locks an existing one without writing it. Only new keys are returned.
INSERT INTO order_keys (channel_id, order_id)
SELECT unnest(@channel_ids::text[]), unnest(@order_ids::text[])
ON CONFLICT (channel_id, order_id) DO UPDATE SET channel_id = excluded.channel_id WHERE false
RETURNING channel_id, order_id, reservation_id;

-- name: ClaimRows :many
INSERT INTO stock (warehouse_id, sku)
SELECT unnest(@warehouse_ids::text[]), unnest(@skus::text[])
ON CONFLICT (warehouse_id, sku) DO UPDATE SET version = excluded.version WHERE false
RETURNING warehouse_id, sku;

-- name: LockRows :many
-- Locks those that exist, in the order of the arrays, since the joins of this pool are nested loops.
SELECT sqlc.embed(stock), stock.ctid::tid AS position, stock.xmin::text::bigint AS writer
FROM unnest(@warehouse_ids::text[], @skus::text[]) AS wanted (warehouse_id, sku)
JOIN stock ON stock.warehouse_id = wanted.warehouse_id AND stock.sku = wanted.sku
FOR NO KEY UPDATE OF stock;
