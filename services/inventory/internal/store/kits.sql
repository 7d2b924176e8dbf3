-- name: GetKitLotsAround :many
-- A lot if it is a kit's, and the kits' lots that have it inside.
SELECT lots.* FROM lots
WHERE contents IS NOT NULL
  AND (sku = @sku::text AND folded = @folded::text OR contents -> 'inside' @> jsonb_build_array(jsonb_build_object('sku', @sku, 'lot', @folded)));

-- name: GetKitLotsInRow :many
SELECT lots.*
FROM lot_stock
JOIN lots ON lots.sku = lot_stock.sku AND lots.folded = lot_stock.folded
WHERE has_units AND warehouse_id = @warehouse_id::text AND lot_stock.sku = @sku::text;

-- name: GetAllLotsOf :many
SELECT lots.* FROM lots WHERE sku = ANY (@skus::text[]) AND lot <> '';

-- name: ListKitLotsToReview :many
-- Kits' lots with units that would outlast a lot inside them.
SELECT kit.sku, kit.lot
FROM lots AS kit
WHERE kit.contents IS NOT NULL
  AND EXISTS (SELECT FROM lot_stock WHERE has_units AND lot_stock.sku = kit.sku AND lot_stock.folded = kit.folded)
  AND EXISTS (
      SELECT FROM jsonb_to_recordset(kit.contents -> 'inside') AS inside (sku text, lot text)
      JOIN lots AS part ON part.sku = inside.sku AND part.folded = inside.lot
      WHERE part.expiry_date <> '' AND (kit.expiry_date = '' OR kit.expiry_date > part.expiry_date)
  )
ORDER BY kit.sku, kit.folded;

-- name: HadUnitsAt :one
-- Whether the seller may still have units of a SKU from before a time: it had some then, or has had some back since.
SELECT (count(*) FILTER (WHERE record_time <= @at::timestamptz) > 0 AND coalesce(sum(quantity * CASE
    WHEN record_time > @at THEN (cause = 'returned')::int
    ELSE (to_bucket NOT IN ('outside', 'shipped'))::int - (from_bucket NOT IN ('outside', 'shipped'))::int
END), 0) > 0)::boolean AS had
FROM ledger_rows
WHERE sku = @sku::text;

-- name: GetLostSince :many
-- A correction that follows a count explains a part of it. This reads the SKU's whole ledger.
SELECT (
    SELECT coalesce(sum(CASE from_bucket WHEN 'free' THEN quantity ELSE -quantity END), 0)::bigint
    FROM (
        SELECT cause, occurred_at, from_bucket, quantity,
               bool_or(cause = 'counted' AND occurred_at >= work.done_at) OVER (ORDER BY id) AS follows_count
        FROM ledger_rows
        WHERE sku = work.sku AND from_warehouse_id = work.warehouse_id AND cause IN ('counted', 'corrected') AND 'free' IN (from_bucket, to_bucket)
    ) AS entries
    WHERE follows_count AND (cause = 'corrected' OR occurred_at >= work.done_at)
)::bigint AS units
FROM unnest(@warehouse_ids::text[], @skus::text[], @times::timestamptz[]) WITH ORDINALITY AS work (warehouse_id, sku, done_at, position)
ORDER BY position;

-- name: GetLotsLostSince :many
SELECT work.position::bigint AS position, lost.lot::text AS lot, lost.units::bigint AS units
FROM unnest(@warehouse_ids::text[], @skus::text[], @times::timestamptz[]) WITH ORDINALITY AS work (warehouse_id, sku, done_at, position),
LATERAL (
    SELECT l.lot, sum(CASE l.to_bucket WHEN 'outside' THEN l.quantity ELSE -l.quantity END) AS units
    FROM ledger_rows l
    WHERE l.lot IS NOT NULL AND l.sku = work.sku AND l.occurred_at >= work.done_at
      AND l.cause = 'counted' AND l.from_warehouse_id = work.warehouse_id
    GROUP BY l.lot
) AS lost;
