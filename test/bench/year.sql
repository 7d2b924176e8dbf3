-- name: complete_inventory
-- Makes the rest of inventory agree with a ledger in which no order is open.
INSERT INTO stock (warehouse_id, sku, physical, damaged, incoming, version)
SELECT warehouse_id, sku, coalesce(sum(quantity) FILTER (WHERE bucket = 'free'), 0), coalesce(sum(quantity) FILTER (WHERE bucket = 'damaged'), 0),
       coalesce(sum(quantity) FILTER (WHERE bucket IN ('on_order', 'export', 'in_transit', 'port', 'receiving')), 0), count(*) / 2
FROM ledger_postings
GROUP BY warehouse_id, sku;
INSERT INTO reservations (id, channel_id, order_id, state, frozen, lines, first_lines, allocations, allocation_count, warehouse_set,
                          pinned_warehouse_id, source_version, order_time, create_time, update_time)
SELECT reservation_id, channel_id, left(md5(reservation_id::text), 17), cause, false,
       json_agg(json_build_object('sku', sku, 'quantity', quantity)), sha256(min(sku)::bytea),
       json_agg(json_build_object('warehouse', from_warehouse_id, 'sku', sku, cause, quantity)), count(*), hashtext(min(from_warehouse_id)),
       '', 0, min(occurred_at), min(occurred_at), min(occurred_at)
FROM ledger_rows
WHERE cause IN ('shipped', 'released')
GROUP BY reservation_id, channel_id, cause
ORDER BY reservation_id;
INSERT INTO order_keys OVERRIDING SYSTEM VALUE SELECT channel_id, order_id, id FROM reservations;
SELECT setval(pg_get_serial_sequence('order_keys', 'reservation_id'), max(id)) FROM reservations;

-- name: complete_documents
-- Gives each transfer and purchase order in the ledger its records. All its lines take each step together.
CREATE TEMPORARY TABLE steps ON COMMIT DROP AS
SELECT transfer_id, replace(transfer_id, E'purchase\t', '') AS id, cause, to_warehouse_id, to_bucket, occurred_at,
       array_agg(sku ORDER BY sku) AS skus, array_agg(quantity ORDER BY sku) AS quantities
FROM ledger_rows
WHERE transfer_id IS NOT NULL
GROUP BY transfer_id, cause, to_warehouse_id, to_bucket, occurred_at;
CREATE TEMPORARY TABLE documents ON COMMIT DROP AS
SELECT DISTINCT ON (id) *, to_bucket = 'free' AS done, min(occurred_at) OVER (PARTITION BY id) AS create_time
FROM steps
ORDER BY id, occurred_at DESC;
CREATE TEMPORARY TABLE meanings (to_bucket, step, state) ON COMMIT DROP AS
VALUES ('reserved', 'create', 'draft'), ('export', 'dispatch', 'dispatched'), ('in_transit', 'depart', 'on_ocean'),
       ('port', 'clear_customs', 'port_arrived'), ('receiving', 'complete_tally', 'warehouse_inbound'), ('free', 'put_away', 'available');

INSERT INTO transfers (id, holdings)
SELECT transfer_id, (
    SELECT coalesce(jsonb_agg(jsonb_build_object('warehouse', to_warehouse_id, 'bucket', to_bucket, 'sku', sku, 'quantity', quantity)), '[]')
    FROM unnest(skus, quantities) AS line (sku, quantity) WHERE NOT done
)
FROM documents;

INSERT INTO transfer.transfers (id, head, lines)
SELECT id,
       jsonb_strip_nulls(jsonb_build_object(
           'id', id, 'origin', 'shenzhen', 'destination', to_warehouse_id, 'mode', 'ocean', 'cross_border', true, 'state', state, 'open', nullif(NOT done, false),
           'eta', create_time + interval '36 days', 'state_time', occurred_at, 'create_time', create_time, 'update_time', occurred_at
       )),
       (SELECT json_agg(json_build_object('sku', sku, 'planned', quantity, 'loaded', quantity, CASE WHEN done THEN 'put_away' ELSE 'underway' END, quantity))
        FROM unnest(skus, quantities) AS line (sku, quantity))
FROM documents JOIN meanings USING (to_bucket)
WHERE cause = 'transferred';
INSERT INTO transfer.timeline (transfer_id, entry)
SELECT id, jsonb_build_object('step', step, 'state', state, 'occurred_at', occurred_at, 'record_time', occurred_at)
FROM steps JOIN meanings USING (to_bucket)
WHERE cause = 'transferred'
ORDER BY occurred_at;

-- Prices are from 5 to 105 CNY, and differ from order to order.
INSERT INTO transfer.purchase_orders (id, warehouse_id, supplier, state, eta, stuck, skus, body)
SELECT id, to_warehouse_id, supplier, state, eta, false, skus, json_build_object(
    'id', id, 'warehouse', to_warehouse_id, 'supplier', supplier, 'state', state, 'eta', eta, 'create_time', create_time, 'update_time', occurred_at,
    'lines', (
        SELECT json_agg(json_build_object(
            'sku', sku, 'ordered', quantity, 'received', quantity * done::integer,
            'cost', json_build_object('currency', 'CNY', 'amount', 500 + abs(hashtext(sku) % 9000) + abs(hashtext(id) % 1000))
        ))
        FROM unnest(skus, quantities) AS line (sku, quantity)
    )
)
FROM documents, LATERAL (
    VALUES ('Supplier ' || abs(hashtext(id) % 20), CASE WHEN done THEN 'received' ELSE 'open' END, create_time + interval '30 days')
) AS terms (supplier, state, eta)
WHERE cause = 'purchased';
INSERT INTO transfer.purchase_timeline (purchase_order_id, entry)
SELECT id, jsonb_build_object('occurred_at', occurred_at, 'record_time', occurred_at) || CASE to_bucket
    WHEN 'on_order' THEN jsonb_build_object('step', 'create', 'state', 'open', 'request_id', to_bucket)
    ELSE jsonb_build_object('step', 'receive', 'state', 'received', 'request_id', to_bucket, 'receipt', (
        SELECT jsonb_agg(jsonb_build_object('sku', sku, 'quantity', quantity)) FROM unnest(skus, quantities) AS line (sku, quantity)
    ))
END
FROM steps
WHERE cause = 'purchased'
ORDER BY occurred_at;

INSERT INTO sku_mapping.products (sku, name, revision)
SELECT sku, 'Stoneware mug with a bamboo lid, 350 ml, pattern ' || substr(sku, 5), 1 FROM stock WHERE warehouse_id = 'shenzhen';

-- name: list_documents
SELECT id FROM transfer.transfers UNION ALL SELECT id FROM transfer.purchase_orders ORDER BY id;
