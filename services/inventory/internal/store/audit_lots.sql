-- name: AuditLots :many
-- As AuditBalances, for each lot's part of a row. With an empty lot, the row and its lots disagree.
WITH postings AS (
    SELECT warehouse_id, sku, lot, bucket, quantity FROM checkpoint_balances WHERE lot <> '' AND @after::bigint > 0
    UNION ALL
    SELECT warehouse_id, sku, lot, bucket, quantity FROM ledger_postings WHERE lot IS NOT NULL AND row_id > @after
), booked AS (
    SELECT warehouse_id, sku, lot,
           sum(quantity) FILTER (WHERE bucket IN ('free', 'reserved')) AS physical,
           sum(quantity) FILTER (WHERE bucket IN ('blocked', 'set_aside')) AS blocked,
           sum(quantity) FILTER (WHERE bucket = 'set_aside') AS set_aside,
           sum(quantity) FILTER (WHERE bucket = 'damaged') AS damaged,
           sum(quantity) FILTER (WHERE bucket IN ('export', 'in_transit', 'port', 'receiving')) AS incoming
    FROM postings
    GROUP BY warehouse_id, sku, lot
), carried AS (
    SELECT h.warehouse COLLATE "C" AS warehouse_id, h.sku COLLATE "C" AS sku, h.lot COLLATE "C" AS lot, sum(h.quantity) AS incoming
    FROM transfers, jsonb_to_recordset(holdings) AS h (warehouse text, sku text, lot text, bucket text, quantity bigint)
    WHERE holdings <> '[]' AND h.lot IS NOT NULL AND h.bucket <> 'quarantine'
    GROUP BY 1, 2, 3
), kept AS (
    SELECT warehouse_id, sku, lot, physical, blocked, set_aside, damaged, incoming, stop_time FROM lot_stock JOIN lots USING (sku, folded)
), totals AS (
    SELECT warehouse_id, sku, sum(physical) AS physical, sum(set_aside) AS set_aside, sum(damaged) AS damaged,
           sum(incoming) FILTER (WHERE stop_time IS NOT NULL) AS incoming_blocked
    FROM kept
    GROUP BY warehouse_id, sku
), comparisons AS (
    SELECT warehouse_id, sku, lot, figure, source, stored, rebuilt
    FROM kept
    FULL JOIN booked USING (warehouse_id, sku, lot)
    FULL JOIN carried USING (warehouse_id, sku, lot),
    LATERAL (VALUES
        ('quantity', 'ledger', kept.physical, booked.physical),
        ('blocked', 'ledger', kept.blocked + kept.set_aside, booked.blocked),
        ('set_aside', 'ledger', kept.set_aside, booked.set_aside),
        ('damaged', 'ledger', kept.damaged, booked.damaged),
        ('incoming', 'ledger', kept.incoming, booked.incoming),
        ('incoming', 'reservations', kept.incoming, carried.incoming)
    ) AS of_lots (figure, source, stored, rebuilt)
    UNION ALL
    SELECT warehouse_id, sku, '', figure, 'lots', stored, rebuilt
    FROM stock
    LEFT JOIN totals USING (warehouse_id, sku),
    LATERAL (VALUES
        ('physical', stock.physical, greatest(stock.physical, totals.physical)),
        ('set_aside', stock.set_aside, greatest(stock.set_aside, totals.set_aside)),
        ('damaged', stock.damaged, greatest(stock.damaged, totals.damaged)),
        ('incoming_blocked', stock.incoming_blocked, totals.incoming_blocked)
    ) AS of_rows (figure, stored, rebuilt)
    WHERE totals.sku IS NOT NULL OR stock.incoming_blocked > 0
)
SELECT warehouse_id::text AS warehouse_id, sku::text AS sku, lot::text AS lot, figure::text AS figure, source::text AS source,
       coalesce(stored, 0)::bigint AS stored, coalesce(rebuilt, 0)::bigint AS rebuilt, count(*) OVER () AS total
FROM comparisons
WHERE coalesce(stored, 0) <> coalesce(rebuilt, 0)
ORDER BY comparisons.warehouse_id, comparisons.sku, comparisons.lot, comparisons.figure, comparisons.source
LIMIT @max_rows;
