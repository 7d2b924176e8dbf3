-- name: ClearCartons :exec
DELETE FROM cartons WHERE transfer_id = @transfer_id;

-- name: UnpackSKUs :exec
DELETE FROM cartons WHERE transfer_id = @transfer_id AND sku = ANY (@skus::text[]);

-- name: PackCartons :exec
INSERT INTO cartons (transfer_id, carton_id, sku, packed, packed_lots)
SELECT @transfer_id, unnest(@cartons::text[]), unnest(@skus::text[]), unnest(@packed::bigint[]), unnest(@lots::jsonb[]);

-- name: GetScans :many
SELECT scan.carton_id, scan.sku, scan.scanned, scan.damaged, scan.scanned_lots
FROM unnest(@cartons::text[], @skus::text[]) AS wanted (carton_id, sku), LATERAL (
    SELECT cartons.carton_id, cartons.sku, scanned, damaged, scanned_lots FROM cartons
    WHERE transfer_id = @transfer_id AND cartons.carton_id = wanted.carton_id AND cartons.sku = wanted.sku AND scanned > 0
    OFFSET 0 -- one probe for each, however many the transfer has
) AS scan;

-- name: SaveScans :exec
INSERT INTO cartons (transfer_id, carton_id, sku, scanned, damaged, scanned_lots)
SELECT @transfer_id, unnest(@cartons::text[]), unnest(@skus::text[]), unnest(@scanned::bigint[]), unnest(@damaged::bigint[]),
       unnest(@lots::jsonb[])
ON CONFLICT (transfer_id, carton_id, sku) DO UPDATE SET scanned = excluded.scanned, damaged = excluded.damaged, scanned_lots = excluded.scanned_lots;

-- name: SumScans :many
SELECT sku, sum(scanned)::bigint AS scanned, sum(damaged)::bigint AS damaged
FROM cartons WHERE transfer_id = @transfer_id AND scanned > 0 AND packed_lots IS NULL AND scanned_lots IS NULL GROUP BY sku;

-- name: ListScansWithLots :many
SELECT carton_id, sku, packed, packed_lots, scanned, damaged, scanned_lots
FROM cartons WHERE transfer_id = @transfer_id AND scanned > 0 AND (packed_lots IS NOT NULL OR scanned_lots IS NOT NULL)
ORDER BY carton_id, sku;

-- name: ListCartonDiscrepancies :many
-- A warehouse that gave totals has said nothing about cartons, so the list needs some scan.
SELECT carton_id, sku, packed, scanned, damaged, expected
FROM cartons, LATERAL (
    SELECT packed > 0 OR sku IN (
        SELECT unnest(@loaded::text[]) COLLATE "C" EXCEPT SELECT sku FROM cartons WHERE transfer_id = @transfer_id AND packed > 0
    ) AS expected
) AS judged
WHERE transfer_id = @transfer_id AND (carton_id, sku) > (@after_carton::text, @after_sku::text)
  AND EXISTS (SELECT FROM cartons WHERE transfer_id = @transfer_id AND scanned > 0)
  AND (damaged > 0 OR (NOT expected AND scanned > 0) OR (packed > 0 AND scanned <> packed))
ORDER BY carton_id, sku
LIMIT @max_rows;
