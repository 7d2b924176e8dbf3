-- name: clear_cartons
DELETE FROM cartons WHERE transfer_id = $1;

-- name: unpack_skus
DELETE FROM cartons WHERE transfer_id = $1 AND sku = ANY ($2);

-- name: pack_cartons
INSERT INTO cartons (transfer_id, carton_id, sku, packed) SELECT $1, * FROM unnest($2::text[], $3::text[], $4::bigint[]);

-- name: get_scans
SELECT scan.*
FROM unnest($2::text[], $3::text[]) AS wanted (carton_id, sku), LATERAL (
    SELECT carton_id, sku, scanned, damaged FROM cartons
    WHERE transfer_id = $1 AND carton_id = wanted.carton_id AND sku = wanted.sku AND scanned > 0
    OFFSET 0 -- one probe for each, however many the transfer has
) AS scan;

-- name: save_scans
INSERT INTO cartons (transfer_id, carton_id, sku, scanned, damaged)
SELECT $1, * FROM unnest($2::text[], $3::text[], $4::bigint[], $5::bigint[])
ON CONFLICT (transfer_id, carton_id, sku) DO UPDATE SET scanned = excluded.scanned, damaged = excluded.damaged;

-- name: sum_scans
SELECT '', sku, sum(scanned)::bigint, sum(damaged)::bigint FROM cartons WHERE transfer_id = $1 AND scanned > 0 GROUP BY sku;

-- name: list_carton_discrepancies
-- A warehouse that gave totals has said nothing about cartons, so the list needs some scan.
SELECT carton_id, sku, packed, scanned, damaged, expected
FROM cartons, LATERAL (
    SELECT packed > 0 OR sku IN (SELECT unnest($2::text[]) COLLATE "C" EXCEPT SELECT sku FROM cartons WHERE transfer_id = $1 AND packed > 0)
) AS judged (expected)
WHERE transfer_id = $1 AND (carton_id, sku) > ($3, $4)
  AND EXISTS (SELECT FROM cartons WHERE transfer_id = $1 AND scanned > 0)
  AND (damaged > 0 OR (NOT expected AND scanned > 0) OR (packed > 0 AND scanned <> packed))
ORDER BY carton_id, sku
LIMIT $5;
