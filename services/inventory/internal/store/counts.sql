-- name: GetMovedSince :many
SELECT (
    SELECT coalesce(sum(CASE
        WHEN to_bucket IN ('free', 'reserved') AND to_warehouse_id = counts.warehouse_id THEN quantity
        WHEN from_bucket IN ('free', 'reserved') AND from_warehouse_id = counts.warehouse_id THEN -quantity
    END), 0)::bigint
    FROM ledger_rows
    WHERE sku = counts.sku AND occurred_at > counts.counted_at
      AND (from_bucket IN ('free', 'reserved')) <> (to_bucket IN ('free', 'reserved'))
      AND cause NOT IN ('counted', 'corrected')
)::bigint AS units
FROM unnest(@warehouse_ids::text[], @skus::text[], @times::timestamptz[]) WITH ORDINALITY AS counts (warehouse_id, sku, counted_at, position)
ORDER BY position;

-- name: GetFreedSince :many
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
)::bigint AS units
FROM unnest(@warehouse_ids::text[], @skus::text[], @times::timestamptz[]) WITH ORDINALITY AS counts (warehouse_id, sku, counted_at, position)
ORDER BY position;

-- name: GetTurnovers :many
SELECT stock.warehouse_id, stock.sku, turnover.arrived, gone, last
FROM unnest(@warehouse_ids::text[], @skus::text[]) AS wanted (warehouse_id, sku)
JOIN stock ON stock.warehouse_id = wanted.warehouse_id AND stock.sku = wanted.sku,
LATERAL (
    SELECT coalesce(sum(quantity) FILTER (WHERE to_bucket IN ('free', 'reserved')), 0)::bigint AS arrived,
           coalesce(sum(quantity) FILTER (WHERE from_bucket IN ('free', 'reserved')), 0)::bigint AS gone,
           max(occurred_at) AS last
    FROM ledger_rows
    WHERE ledger_rows.sku = stock.sku AND occurred_at > coalesce(stock.counted_at, '-infinity')
      AND (from_bucket IN ('free', 'reserved')) <> (to_bucket IN ('free', 'reserved'))
      AND cause NOT IN ('counted', 'corrected')
      AND stock.warehouse_id = CASE WHEN to_bucket IN ('free', 'reserved') THEN to_warehouse_id ELSE from_warehouse_id END
) AS turnover;

-- name: GetGainedSince :many
-- A correction for an earlier movement counts too, if it was made after one of those counts.
SELECT times.position::bigint AS position, gained.lot::text AS lot, gained.units::bigint AS units
FROM unnest(@warehouse_ids::text[], @skus::text[], @times::timestamptz[]) WITH ORDINALITY AS times (warehouse_id, sku, since, position)
JOIN stock ON stock.warehouse_id = times.warehouse_id AND stock.sku = times.sku,
LATERAL (
    SELECT coalesce(lot, '') AS lot, sum(CASE WHEN from_bucket = 'outside' THEN quantity ELSE -quantity END) AS units
    FROM (
        SELECT lot, from_bucket, quantity, cause, occurred_at, record_time,
               min(occurred_at) FILTER (WHERE cause = 'counted' AND occurred_at >= times.since) OVER () AS first_count
        FROM ledger_rows
        WHERE ledger_rows.sku = times.sku AND record_time >= times.since AND cause IN ('counted', 'corrected')
          AND to_warehouse_id = times.warehouse_id
    ) AS entries
    WHERE occurred_at >= times.since OR (cause = 'corrected' AND record_time >= least(first_count, stock.counted_at))
    GROUP BY entries.lot
) AS gained;
