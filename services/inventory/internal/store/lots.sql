-- name: LockLots :exec
INSERT INTO lots (sku, folded) SELECT unnest(@skus::text[]), unnest(@folded::text[])
ON CONFLICT (sku, folded) DO UPDATE SET folded = excluded.folded WHERE false;

-- name: GetLots :many
SELECT lots.*
FROM unnest(@skus::text[], @folded::text[]) AS wanted (sku, folded)
JOIN lots ON lots.sku = wanted.sku AND lots.folded = wanted.folded
WHERE lots.lot <> '';

-- name: GetStockOfLots :many
SELECT sqlc.embed(lot_stock), sqlc.embed(lots)
FROM unnest(@skus::text[], @folded::text[]) AS wanted (sku, folded)
JOIN lot_stock ON lot_stock.sku = wanted.sku AND lot_stock.folded = wanted.folded
JOIN lots ON lots.sku = lot_stock.sku AND lots.folded = lot_stock.folded;

-- name: GetLotsOfRows :many
-- One walk of the index serves all rows. It may find lots of rows that were not asked for.
SELECT sqlc.embed(lot_stock), sqlc.embed(lots)
FROM lot_stock
JOIN lots ON lots.sku = lot_stock.sku AND lots.folded = lot_stock.folded
WHERE has_units AND warehouse_id = ANY (@warehouse_ids::text[]) AND lot_stock.sku = ANY (@skus::text[]);

-- name: GetLotsMovedSince :many
SELECT counts.position::bigint AS position, moved.lot::text AS lot, moved.sellable::bigint AS sellable, moved.blocked::bigint AS blocked,
       moved.set_aside::bigint AS set_aside
FROM unnest(@warehouse_ids::text[], @skus::text[], @times::timestamptz[]) WITH ORDINALITY AS counts (warehouse_id, sku, counted_at, position),
LATERAL (
    SELECT coalesce(l.lot, '') AS lot,
           coalesce(sum(side.units) FILTER (WHERE side.bucket IN ('free', 'reserved')), 0) AS sellable,
           coalesce(sum(side.units) FILTER (WHERE side.bucket = 'blocked'), 0) AS blocked,
           coalesce(sum(side.units) FILTER (WHERE side.bucket = 'set_aside'), 0) AS set_aside
    FROM ledger_rows l,
    LATERAL (VALUES (l.from_warehouse_id, l.from_bucket, -l.quantity), (l.to_warehouse_id, l.to_bucket, l.quantity)) AS side (warehouse_id, bucket, units)
    WHERE (l.lot IS NOT NULL OR l.from_bucket = 'set_aside' OR l.to_bucket = 'set_aside')
      AND l.sku = counts.sku AND l.occurred_at > counts.counted_at AND l.cause NOT IN ('counted', 'corrected')
      AND side.warehouse_id = counts.warehouse_id AND (l.lot IS NOT NULL OR side.bucket = 'set_aside')
      AND side.bucket IN ('free', 'reserved', 'blocked', 'set_aside')
    GROUP BY l.lot
) AS moved;

-- name: SaveLots :exec
INSERT INTO lots (sku, folded, lot, expiry_date, block, contents, revision)
SELECT unnest(@skus::text[]), unnest(@folded::text[]), unnest(@lots::text[]), unnest(@expiry_dates::text[]), unnest(@blocks::jsonb[]),
       unnest(@contents::jsonb[]), nextval('lot_revisions')
ON CONFLICT (sku, folded) DO UPDATE
SET lot = excluded.lot, expiry_date = excluded.expiry_date, block = excluded.block, contents = excluded.contents, revision = excluded.revision;

-- name: SaveLotStock :exec
INSERT INTO lot_stock (warehouse_id, sku, folded, physical, blocked, set_aside, damaged, incoming, stop_time, counted_at)
SELECT unnest(@warehouse_ids::text[]), unnest(@skus::text[]), unnest(@folded::text[]), unnest(@physical::bigint[]), unnest(@blocked::bigint[]),
       unnest(@set_aside::bigint[]), unnest(@damaged::bigint[]), unnest(@incoming::bigint[]),
       nullif(unnest(@stop_times::timestamptz[]), '0001-01-01Z'), nullif(unnest(@counted_at::timestamptz[]), '0001-01-01Z')
ON CONFLICT (sku, folded, warehouse_id) DO UPDATE
SET physical = excluded.physical, blocked = excluded.blocked, set_aside = excluded.set_aside, damaged = excluded.damaged,
    incoming = excluded.incoming, stop_time = excluded.stop_time, counted_at = excluded.counted_at;

-- name: ListRowsToReview :many
-- Rows with a lot that is stopped and should not be, or should be and is not.
SELECT DISTINCT lot_stock.warehouse_id, lot_stock.sku
FROM unnest(@warehouse_ids::text[], @earliest_dates::text[]) AS accepted (warehouse_id, earliest_date)
JOIN lot_stock ON lot_stock.warehouse_id = accepted.warehouse_id
JOIN lots ON lots.sku = lot_stock.sku AND lots.folded = lot_stock.folded
WHERE has_units AND (stop_time IS NOT NULL) <> (lots.block IS NOT NULL OR lots.expiry_date <> '' AND lots.expiry_date < accepted.earliest_date)
ORDER BY lot_stock.warehouse_id, lot_stock.sku;

-- name: ListLots :many
SELECT sqlc.embed(lot_stock), sqlc.embed(lots)
FROM lot_stock
JOIN lots ON lots.sku = lot_stock.sku AND lots.folded = lot_stock.folded
WHERE has_units AND (warehouse_id, lot_stock.sku, lot_stock.folded) > (@after_warehouse_id::text, @after_sku::text, @after_folded::text)
  AND (@warehouse_id::text = '' OR warehouse_id = @warehouse_id)
  AND (@sku::text = '' OR lot_stock.sku = @sku)
  AND (@folded::text = '' OR lot_stock.folded = @folded)
  AND (@expires_by::text = '' OR expiry_date <> '' AND expiry_date <= @expires_by)
ORDER BY warehouse_id, lot_stock.sku, lot_stock.folded
LIMIT @max_rows;

-- name: GetLotsMissedSince :many
-- What counts of a lot have taken off it, less what the corrections after them explain. The lot may have no units left.
SELECT late.position::bigint AS position, sqlc.embed(lot_stock), sqlc.embed(lots), (
    SELECT coalesce(sum(CASE from_bucket WHEN 'free' THEN quantity ELSE -quantity END), 0)::bigint
    FROM (
        SELECT cause, occurred_at, from_bucket, quantity,
               bool_or(cause = 'counted' AND occurred_at >= late.left_at) OVER (ORDER BY id) AS follows_count
        FROM ledger_rows l
        WHERE l.sku = late.sku AND l.lot = lots.lot AND l.from_warehouse_id = late.warehouse_id
          AND l.cause IN ('counted', 'corrected') AND 'free' IN (l.from_bucket, l.to_bucket)
    ) AS entries
    WHERE follows_count AND (cause = 'corrected' OR occurred_at >= late.left_at)
)::bigint AS units
FROM unnest(@warehouse_ids::text[], @skus::text[], @times::timestamptz[]) WITH ORDINALITY AS late (warehouse_id, sku, left_at, position)
JOIN lot_stock ON lot_stock.sku = late.sku AND lot_stock.warehouse_id = late.warehouse_id AND lot_stock.counted_at >= late.left_at
JOIN lots ON lots.sku = lot_stock.sku AND lots.folded = lot_stock.folded;
