-- name: list_rows
SELECT warehouse_id, sku, physical, reserved, shortfall, incoming, damaged, frozen, version, counted_at, left_to_sell, oversold
FROM stock
WHERE (warehouse_id, sku) > ($1, $2)
  AND ($3 = '' OR warehouse_id = $3)
  AND ($4 = '' OR sku = $4)
  AND (NOT $5 OR shortfall > 0)
  AND ($7 = '' OR starts_with(sku, $7))
ORDER BY warehouse_id, sku
LIMIT $6;

-- name: list_reservations
SELECT id, channel_id, order_id, state, frozen, freezes, lines, first_lines, allocations, warehouse_id,
       source_version, order_time, expire_time, create_time, update_time, earlier_lines
FROM reservations
WHERE CASE WHEN $5 THEN $1 = 0::bigint OR id < $1 ELSE id > $1 END
  AND ($2 = '' OR channel_id = $2)
  AND ($3 = '' OR state = $3)
  AND ($6::text[] IS NULL OR jsonb_path_query_array(allocations, '$[*].warehouse') ?| $6)
ORDER BY CASE WHEN $5 THEN id END DESC, id
LIMIT $4;

-- name: list_holders
-- Every holder has a ledger entry for the SKU, so the ledger's index finds those of a rare one, and
-- orders need write no other. Under an OR in list_reservations, PostgreSQL could not start from it.
SELECT id, channel_id, order_id, state, frozen, freezes, lines, first_lines, allocations, warehouse_id,
       source_version, order_time, expire_time, create_time, update_time, earlier_lines
FROM reservations
WHERE CASE WHEN $5 THEN $1 = 0::bigint OR id < $1 ELSE id > $1 END
  AND ($2 = '' OR channel_id = $2)
  AND ($3 = '' OR state = $3)
  AND state IN ('held', 'confirmed')
  AND id IN (SELECT reservation_id FROM ledger WHERE sku = $6)
  AND jsonb_path_exists(allocations, '$[*] ? (@.sku == $sku && @.reserved > 0)', jsonb_build_object('sku', $6::text))
  AND ($7::text[] IS NULL OR jsonb_path_query_array(allocations, '$[*].warehouse') ?| $7)
ORDER BY CASE WHEN $5 THEN id END DESC, id
LIMIT $4;

-- name: list_allotments
SELECT warehouse_id, sku, id, channel_id, active, quantity, remaining, sold, expire_time
FROM allotments
WHERE (warehouse_id, sku, id) > ($1, $2, $3)
  AND ($4 = '' OR channel_id = $4)
  AND ($5 = '' OR sku = $5)
  AND ($6::boolean IS NULL OR active = $6)
  AND ($8::text[] IS NULL OR warehouse_id = ANY ($8))
ORDER BY warehouse_id, sku, id
LIMIT $7;

-- name: list_ledger
SELECT ledger.id, sku, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause,
       coalesce(r.channel_id, ''), coalesce(r.order_id, ''), coalesce(allotment_id, ''), coalesce(transfer_id, ''),
       caller, request_id, reason, occurred_at, record_time
FROM ledger
LEFT JOIN reservations r ON r.id = reservation_id
WHERE CASE WHEN $8 THEN $1 = 0::bigint OR ledger.id < $1 ELSE ledger.id > $1 END
  AND ($2 = '' OR sku = $2)
  AND ($3 = '' OR $3 IN (from_warehouse_id, to_warehouse_id))
  AND ($4 = '' OR r.channel_id = $4)
  AND ($5 = '' OR reservation_id = (SELECT k.reservation_id FROM order_keys k WHERE k.channel_id = $4 AND k.order_id = $5))
  AND ($6 = '' OR transfer_id = $6)
ORDER BY CASE WHEN $8 THEN ledger.id END DESC, ledger.id
LIMIT $7;

-- name: list_transfers_with_stock
SELECT id FROM transfers WHERE id > $1 AND holdings <> '[]' ORDER BY id LIMIT $2;

-- name: due_reservations
-- The running total keeps a round of very large orders to a bounded transaction.
SELECT channel_id, order_id
FROM (
    SELECT channel_id, order_id, sum(size) OVER (ROWS UNBOUNDED PRECEDING) - size AS size_before
    FROM (
        SELECT channel_id, order_id, jsonb_array_length(allocations) AS size
        FROM (
            (SELECT channel_id, order_id, allocations, expire_time FROM reservations
             WHERE state = 'held' AND NOT frozen AND expire_time <= now()
             ORDER BY expire_time LIMIT 2000)
            UNION ALL
            (SELECT channel_id, order_id, allocations, expire_time FROM reservations
             WHERE state = 'held' AND freezes @> '[{"owner": "shortfall"}]' AND jsonb_array_length(freezes) = 1 AND expire_time <= now()
             ORDER BY expire_time LIMIT 2000)
        ) AS holds
        ORDER BY expire_time
        LIMIT 2000
    ) AS due
) AS sized
WHERE size_before < 10000;

-- name: due_allotments
SELECT warehouse_id, sku, id FROM allotments WHERE active AND expire_time <= now() ORDER BY expire_time LIMIT 2000;
