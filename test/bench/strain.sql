-- name: consumers_level
SELECT head_sequence <= (SELECT max(sequence) FROM reconciliation.cursor)
   AND head_sequence <= (SELECT max(sequence) FROM channel_sync.cursors WHERE feed = 'inventory')
FROM inventory.feed;

-- name: fill_past
-- $1 more stock rows, and $2 orders of one unit each that were reserved and shipped. Their keys
-- are scattered among those of the orders to come, and the audit passes.
CREATE TEMPORARY TABLE past ON COMMIT DROP AS
SELECT n AS id, left(md5(n::text), 17) AS order_id, 'SKU-' || lpad((n % $1 % 10000)::text, 5, '0') || '-' || n % $1 / 10000 AS sku
FROM generate_series(1, $2::bigint) AS n;
INSERT INTO stock (warehouse_id, sku, physical, version) SELECT DISTINCT 'east', sku, 10, 1 FROM past;
INSERT INTO order_keys OVERRIDING SYSTEM VALUE SELECT 'shop', order_id, id FROM past;
SELECT setval(pg_get_serial_sequence('order_keys', 'reservation_id'), $2);
INSERT INTO reservations (id, channel_id, order_id, state, frozen, lines, first_lines, allocations, allocation_count, warehouse_set,
                          pinned_warehouse_id, source_version, order_time, create_time, update_time)
SELECT id, 'shop', order_id, 'shipped', false, json_build_array(json_build_object('sku', sku, 'quantity', 1)), sha256(sku::bytea),
       json_build_array(json_build_object('warehouse', 'east', 'sku', sku, 'shipped', 1)), 1, 1, '', 0, now(), now(), now()
FROM past;
INSERT INTO ledger_rows (sku, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause, reservation_id, channel_id, pile,
                         caller, request_id, reason, occurred_at, record_time)
SELECT *, 'bench', '', '', now(), now()
FROM (
    SELECT sku, 10 + count(*), 'east', 'outside', 'east', 'free', 'counted', NULL::bigint, '', 1 FROM past GROUP BY sku
    UNION ALL
    SELECT sku, 1, 'east', step.*, id, 'shop', 2 FROM past, (VALUES ('free', 'east', 'reserved', 'reserved'), ('reserved', 'east', 'shipped', 'shipped')) AS step
) AS entries;
