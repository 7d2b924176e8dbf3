-- name: ListAdviceDigests :many
-- Those after one key and up to another, or to the end if that has no SKU.
SELECT sku, warehouse_id, digest FROM advice
WHERE (sku, warehouse_id) > (@after_sku::text, @after_warehouse_id::text)
  AND (@last_sku::text = '' OR (sku, warehouse_id) <= (@last_sku::text, @last_warehouse_id::text));

-- name: DeleteAdvice :exec
DELETE FROM advice
USING unnest(@skus::text[], @warehouse_ids::text[]) AS old (sku, warehouse_id)
WHERE advice.sku = old.sku AND advice.warehouse_id = old.warehouse_id;

-- name: AddAdvice :exec
-- sqlc would expand a bare * to one column.
INSERT INTO advice SELECT (added).* FROM json_populate_recordset(NULL::advice, sqlc.arg(rows)::text::json) AS added;
