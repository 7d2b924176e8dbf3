-- name: get_moved_since
SELECT (
    SELECT coalesce(sum(CASE
        WHEN to_bucket IN ('free', 'reserved') AND to_warehouse_id = counts.warehouse_id THEN quantity
        WHEN from_bucket IN ('free', 'reserved') AND from_warehouse_id = counts.warehouse_id THEN -quantity
    END), 0)::bigint
    FROM ledger
    WHERE sku = counts.sku AND occurred_at > counts.counted_at
      AND (from_bucket IN ('free', 'reserved')) <> (to_bucket IN ('free', 'reserved'))
      AND cause NOT IN ('counted', 'corrected')
)
FROM unnest($1::text[], $2::text[], $3::timestamptz[]) WITH ORDINALITY AS counts (warehouse_id, sku, counted_at, position)
ORDER BY position;

-- name: get_freed_since
-- An order took its units when it was placed, however late it was reported.
SELECT (
    SELECT coalesce(sum(CASE
        WHEN to_bucket = 'free' AND to_warehouse_id = counts.warehouse_id THEN quantity
        WHEN from_bucket = 'free' AND from_warehouse_id = counts.warehouse_id THEN -quantity
    END), 0)::bigint
    FROM ledger
    WHERE sku = counts.sku AND occurred_at > counts.counted_at
      AND cause NOT IN ('counted', 'corrected')
      AND (cause <> 'reserved' OR NOT EXISTS (
          SELECT FROM reservations WHERE reservations.id = reservation_id AND order_time < counts.counted_at OFFSET 0
      ))
)
FROM unnest($1::text[], $2::text[], $3::timestamptz[]) WITH ORDINALITY AS counts (warehouse_id, sku, counted_at, position)
ORDER BY position;

-- name: get_turnovers
SELECT warehouse_id, sku, arrived, gone, last
FROM unnest($1::text[], $2::text[]) AS wanted (warehouse_id, sku)
JOIN stock USING (warehouse_id, sku),
LATERAL (
    SELECT coalesce(sum(quantity) FILTER (WHERE to_bucket IN ('free', 'reserved')), 0)::bigint AS arrived,
           coalesce(sum(quantity) FILTER (WHERE from_bucket IN ('free', 'reserved')), 0)::bigint AS gone,
           max(occurred_at) AS last
    FROM ledger
    WHERE ledger.sku = stock.sku AND occurred_at > coalesce(stock.counted_at, '-infinity')
      AND (from_bucket IN ('free', 'reserved')) <> (to_bucket IN ('free', 'reserved'))
      AND cause NOT IN ('counted', 'corrected')
      AND stock.warehouse_id = CASE WHEN to_bucket IN ('free', 'reserved') THEN to_warehouse_id ELSE from_warehouse_id END
) AS turnover;
