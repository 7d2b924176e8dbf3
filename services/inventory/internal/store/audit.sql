-- name: CountAudited :one
SELECT (SELECT count(*) FROM stock) AS stock_rows,
       (SELECT coalesce(sum(coalesce(cardinality(shared_quantities), 1)), 0) FROM ledger_rows WHERE id > @after::bigint)::bigint AS entries,
       (SELECT count(*) FROM reservations WHERE state IN ('held', 'confirmed')) AS open_reservations;

-- name: AuditBalances :many
-- Written apart from the Go rules, so that one mistake cannot be made in both. The checkpoint
-- stands in for the ledger's rows up to @after.
WITH postings AS (
    SELECT warehouse_id, sku, bucket, quantity FROM checkpoint_balances WHERE @after::bigint > 0
    UNION ALL
    SELECT warehouse_id, sku, bucket, quantity FROM ledger_postings WHERE row_id > @after
), booked AS (
    SELECT warehouse_id, sku,
           coalesce(sum(quantity) FILTER (WHERE bucket IN ('free', 'reserved')), 0) AS physical,
           coalesce(sum(quantity) FILTER (WHERE bucket = 'reserved'), 0) AS reserved,
           coalesce(sum(quantity) FILTER (WHERE bucket IN ('on_order', 'export', 'in_transit', 'port', 'receiving')), 0) AS incoming,
           coalesce(sum(quantity) FILTER (WHERE bucket = 'damaged'), 0) AS damaged,
           coalesce(sum(quantity) FILTER (WHERE bucket IN ('blocked', 'set_aside')), 0) AS blocked,
           coalesce(sum(quantity) FILTER (WHERE bucket = 'set_aside'), 0) AS set_aside,
           coalesce(sum(quantity) FILTER (WHERE bucket = 'quarantine'), 0) AS quarantine
    FROM postings
    GROUP BY warehouse_id, sku
), promised AS (
    SELECT warehouse_id, sku,
           sum(quantity) FILTER (WHERE bucket = 'reserved') AS reserved,
           sum(quantity) FILTER (WHERE bucket IN ('on_order', 'export', 'in_transit', 'port', 'receiving')) AS incoming,
           sum(quantity) FILTER (WHERE bucket = 'quarantine') AS quarantine,
           sum(quantity - waiting) FILTER (WHERE frozen) AS frozen,
           sum(waiting) AS waiting,
           sum(waiting) FILTER (WHERE frozen) AS frozen_waiting
    FROM (
        SELECT a.warehouse COLLATE "C", a.sku COLLATE "C", 'reserved', a.reserved, frozen,
               CASE WHEN a.waits IS NULL THEN 0 ELSE (SELECT sum(units) FROM json_to_recordset(a.waits) AS wait (units bigint)) END
        FROM reservations, json_to_recordset(allocations) AS a (warehouse text, sku text, reserved bigint, waits json)
        WHERE state IN ('held', 'confirmed')
        UNION ALL
        SELECT warehouse_id, sku, 'reserved', remaining, false, 0 FROM allotments WHERE active
        UNION ALL
        SELECT h.warehouse COLLATE "C", h.sku COLLATE "C", h.bucket, h.quantity, false, 0
        FROM transfers, jsonb_to_recordset(holdings) AS h (warehouse text, sku text, bucket text, quantity bigint)
    ) AS promises (warehouse_id, sku, bucket, quantity, frozen, waiting)
    GROUP BY warehouse_id, sku
), queued AS (
    SELECT warehouse_id, sku, sum(units) AS units FROM waits GROUP BY warehouse_id, sku
)
SELECT warehouse_id, sku, figure, source, coalesce(stored, 0)::bigint AS stored, coalesce(rebuilt, 0)::bigint AS rebuilt, count(*) OVER () AS total
FROM stock
FULL JOIN booked USING (warehouse_id, sku)
FULL JOIN promised USING (warehouse_id, sku)
FULL JOIN queued USING (warehouse_id, sku),
LATERAL (VALUES
    ('physical', 'ledger', stock.physical, booked.physical),
    ('reserved', 'ledger', stock.reserved, booked.reserved),
    ('shortfall', 'ledger', stock.shortfall, greatest(0, booked.reserved - booked.physical - least(stock.waiting, booked.incoming - stock.incoming_blocked - stock.shipped_ahead))),
    ('incoming', 'ledger', stock.incoming, booked.incoming),
    ('damaged', 'ledger', stock.damaged, booked.damaged),
    ('blocked', 'ledger', stock.blocked + stock.set_aside, booked.blocked),
    ('set_aside', 'ledger', stock.set_aside, booked.set_aside),
    ('reserved', 'reservations', stock.reserved, promised.reserved),
    ('frozen', 'reservations', stock.frozen, promised.frozen),
    ('waiting', 'reservations', stock.waiting + stock.arrived, promised.waiting),
    ('frozen_waiting', 'reservations', stock.frozen_waiting, promised.frozen_waiting),
    ('queued', 'reservations', queued.units, promised.waiting),
    ('incoming', 'reservations', stock.incoming, promised.incoming),
    ('quarantine', 'ledger', promised.quarantine, booked.quarantine)
) AS comparisons (figure, source, stored, rebuilt)
WHERE coalesce(stored, 0) <> coalesce(rebuilt, 0)
ORDER BY warehouse_id, sku, figure, source
LIMIT @max_rows;

-- name: AuditOrders :many
-- Open orders that hold more of a SKU than they have left to ship. A kit may be held packed or loose,
-- and one that was ordered by its SKU or has shipped packed counts for its components too.
SELECT held.warehouse_id, held.sku, channel_id, order_id, held.reserved AS stored, owed.quantity AS rebuilt, count(*) OVER () AS total
FROM reservations,
LATERAL (
    SELECT coalesce(jsonb_object_agg(kit.sku, kit.recipe), '{}') AS recipes
    FROM json_to_recordset(lines) AS line (kits json), json_to_recordset(line.kits) AS kit (sku text, recipe json)
) AS kits,
LATERAL (
    SELECT coalesce(jsonb_object_agg(sku, quantity), '{}') AS by_sku
    FROM (
        SELECT each.sku, sum(units.quantity * each.quantity) AS quantity
        FROM (
            SELECT coalesce(part.sku, line.sku), line.quantity * coalesce(part.quantity, 1), true
            FROM json_to_recordset(lines) AS line (sku text, quantity bigint, recipe json)
            LEFT JOIN LATERAL json_to_recordset(line.recipe) AS part (sku text, quantity bigint) ON true
            UNION ALL
            SELECT kit.sku, line.quantity * kit.quantity, false
            FROM json_to_recordset(lines) AS line (quantity bigint, kits json), json_to_recordset(line.kits) AS kit (sku text, quantity bigint)
            UNION ALL
            SELECT a.sku, -a.shipped, true FROM json_to_recordset(allocations) AS a (sku text, shipped bigint)
        ) AS units (sku, quantity, counts_components),
        LATERAL (
            SELECT units.sku, 1::numeric
            UNION ALL
            SELECT part.sku, part.quantity FROM jsonb_to_recordset(kits.recipes -> units.sku) AS part (sku text, quantity bigint)
            WHERE units.counts_components
        ) AS each (sku, quantity)
        GROUP BY 1
    ) AS expanded
) AS left_to_ship,
LATERAL (
    SELECT sku, min(warehouse) FILTER (WHERE reserved > 0) AS warehouse_id, sum(reserved)::bigint AS reserved
    FROM json_to_recordset(allocations) AS a (warehouse text, sku text, reserved bigint)
    GROUP BY sku
) AS held,
LATERAL (SELECT greatest(0, (left_to_ship.by_sku ->> held.sku)::numeric)::bigint AS quantity) AS owed
WHERE state IN ('held', 'confirmed') AND allocations::jsonb @? '$[*].shipped' AND held.reserved > owed.quantity
ORDER BY channel_id, order_id, held.sku
LIMIT @max_rows;
