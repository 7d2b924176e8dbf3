-- name: unclaim_orders
DELETE FROM order_keys
USING unnest($1::text[], $2::text[]) AS refused (channel_id, order_id)
WHERE order_keys.channel_id = refused.channel_id AND order_keys.order_id = refused.order_id;

-- name: unclaim_rows
DELETE FROM stock
USING unnest($1::text[], $2::text[]) AS unused (warehouse_id, sku)
WHERE stock.warehouse_id = unused.warehouse_id AND stock.sku = unused.sku;

-- name: save_rows
UPDATE stock
SET physical = new.physical, reserved = new.reserved, shortfall = new.shortfall, incoming = new.incoming,
    damaged = new.damaged, version = new.version, counted_at = new.counted_at, frozen = new.frozen,
    left_to_sell = new.left_to_sell, oversold = new.oversold
FROM unnest($1::text[], $2::text[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[], $7::bigint[], $8::bigint[],
            $9::timestamptz[], $10::bigint[], $11::boolean[], $12::bigint[])
    AS new (warehouse_id, sku, physical, reserved, shortfall, incoming, damaged, version, counted_at, frozen, left_to_sell, oversold)
WHERE stock.warehouse_id = new.warehouse_id AND stock.sku = new.sku;

-- name: save_allotments
INSERT INTO allotments (warehouse_id, sku, id, channel_id, active, quantity, remaining, sold, expire_time)
SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::boolean[], $6::bigint[], $7::bigint[], $8::bigint[], $9::timestamptz[])
ON CONFLICT (warehouse_id, sku, id) DO UPDATE SET active = excluded.active, remaining = excluded.remaining, sold = excluded.sold;

-- name: insert_reservations
INSERT INTO reservations (id, state, frozen, lines, allocations, source_version, expire_time,
                          channel_id, order_id, first_lines, warehouse_id, order_time, create_time, update_time)
SELECT *, $13::timestamptz, $13::timestamptz
FROM unnest($1::bigint[], $2::text[], $3::boolean[], $4::json[], $5::jsonb[], $6::bigint[], $7::timestamptz[],
            $8::text[], $9::text[], $10::bytea[], $11::text[], $12::timestamptz[]);

-- name: update_reservations
UPDATE reservations
SET state = new.state, frozen = new.frozen, freezes = new.freezes, lines = new.lines, allocations = new.allocations,
    source_version = new.source_version, expire_time = new.expire_time, update_time = $8, earlier_lines = new.earlier_lines
FROM unnest($1::bigint[], $2::text[], $3::boolean[], $4::json[], $5::jsonb[], $6::bigint[], $7::timestamptz[], $9::bytea[], $10::jsonb[])
    AS new (id, state, frozen, lines, allocations, source_version, expire_time, earlier_lines, freezes)
WHERE reservations.id = new.id;

-- name: save_transfer
UPDATE transfers SET holdings = $2 WHERE id = $1;

-- name: append_ledger
INSERT INTO ledger (sku, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause,
                    reservation_id, allotment_id, caller, request_id, reason, occurred_at, transfer_id, record_time)
SELECT sku, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause,
       nullif(reservation_id, 0), nullif(allotment_id, ''), caller, request_id, reason, occurred_at, nullif(transfer_id, ''), $15
FROM unnest($1::text[], $2::bigint[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[],
            $8::bigint[], $9::text[], $10::text[], $11::text[], $12::text[], $13::timestamptz[], $14::text[])
    AS new (sku, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause,
            reservation_id, allotment_id, caller, request_id, reason, occurred_at, transfer_id);
