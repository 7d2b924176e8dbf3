-- name: lock_orders
-- A row that does not exist locks nothing, so a new key is inserted. DO UPDATE ... WHERE false
-- locks an existing one without writing it. Only new keys are returned.
INSERT INTO order_keys (channel_id, order_id)
SELECT * FROM unnest($1::text[], $2::text[])
ON CONFLICT (channel_id, order_id) DO UPDATE SET channel_id = excluded.channel_id WHERE false
RETURNING channel_id, order_id, reservation_id;

-- name: lock_transfers
INSERT INTO transfers (id) SELECT * FROM unnest($1::text[])
ON CONFLICT (id) DO UPDATE SET id = excluded.id WHERE false;

-- name: get_transfers
SELECT id, holdings FROM unnest($1::text[]) AS wanted (id) JOIN transfers USING (id);

-- name: lock_rows
INSERT INTO stock (warehouse_id, sku)
SELECT * FROM unnest($1::text[], $2::text[])
ON CONFLICT (warehouse_id, sku) DO UPDATE SET version = excluded.version WHERE false
RETURNING warehouse_id, sku;

-- name: get_reservations
SELECT r.id, r.channel_id, r.order_id, state, frozen, freezes, lines, first_lines, allocations, warehouse_id,
       source_version, order_time, expire_time, create_time, update_time, earlier_lines
FROM unnest($1::text[], $2::text[]) AS wanted (channel_id, order_id)
JOIN order_keys USING (channel_id, order_id)
JOIN reservations r ON r.id = reservation_id;

-- name: get_rows
SELECT warehouse_id, sku, physical, reserved, shortfall, incoming, damaged, frozen, version, counted_at, left_to_sell, oversold
FROM unnest($1::text[], $2::text[]) AS wanted (warehouse_id, sku)
JOIN stock USING (warehouse_id, sku);

-- name: get_active_allotments
-- OFFSET 0 keeps this one probe for each wanted row, however many allotments there are.
SELECT a.*
FROM unnest($1::text[], $2::text[]) AS wanted (warehouse_id, sku),
LATERAL (
    SELECT warehouse_id, sku, id, channel_id, active, quantity, remaining, sold, expire_time
    FROM allotments
    WHERE active AND warehouse_id = wanted.warehouse_id AND sku = wanted.sku
    ORDER BY id
    OFFSET 0
) a;

-- name: get_allotments
SELECT warehouse_id, sku, id, channel_id, active, quantity, remaining, sold, expire_time
FROM unnest($1::text[], $2::text[], $3::text[]) AS wanted (warehouse_id, sku, id)
JOIN allotments USING (warehouse_id, sku, id);

-- name: get_clock
SELECT clock_timestamp();
