-- name: InsertOrderKeys :exec
-- It fails if an order is not new.
INSERT INTO order_keys (channel_id, order_id, reservation_id) OVERRIDING SYSTEM VALUE
SELECT unnest(@channel_ids::text[]), unnest(@order_ids::text[]), unnest(@numbers::bigint[]) + (SELECT nextval('order_keys_reservation_id_seq'));

-- name: ReserveIfCurrent :exec
-- It fails unless each row is still as its last writer left it, and the network and the clock are as the draft took them to be.
-- It adds and does not overwrite, so the books would balance even if a failover had given a writer's id out twice.
WITH changed AS (
    UPDATE stock SET reserved = stock.reserved + new.units, version = stock.version + new.orders
    FROM unnest(@warehouse_ids::text[], @skus::text[], @writers::bigint[], @units::bigint[], @orders::bigint[])
        AS new (warehouse_id, sku, writer, units, orders)
    WHERE stock.warehouse_id = new.warehouse_id AND stock.sku = new.sku AND stock.xmin::text::bigint = new.writer
    RETURNING 1
)
SELECT require_current(
    (SELECT count(*) FROM changed) = cardinality(@skus::text[])
    AND stamp::text = @stamp::text
    AND @now::timestamptz BETWEEN clock_timestamp() - @max_age::interval AND clock_timestamp()
)
FROM network;

-- name: RequireCurrentRows :exec
-- The writer of a row that does not exist is 0.
SELECT require_current(bool_and(writer = coalesce((
    SELECT stock.xmin::text::bigint FROM stock WHERE stock.warehouse_id = seen.warehouse_id AND stock.sku = seen.sku
), 0)))
FROM unnest(@warehouse_ids::text[], @skus::text[], @writers::bigint[]) AS seen (warehouse_id, sku, writer);
