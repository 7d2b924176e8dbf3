-- name: SaveLeadTime :exec
INSERT INTO lead_times (warehouse_id, origin, supplier, days) VALUES (@warehouse_id, @origin, @supplier, @days)
ON CONFLICT (warehouse_id, origin, supplier) DO UPDATE SET days = excluded.days;

-- name: DeleteLeadTime :exec
DELETE FROM lead_times WHERE warehouse_id = @warehouse_id AND origin = @origin AND supplier = @supplier;

-- name: ListLeadTimes :many
SELECT warehouse_id, origin, supplier, days FROM lead_times
WHERE (warehouse_id, origin, supplier) > (@after_warehouse_id::text, @after_origin::text, @after_supplier::text)
  AND (@warehouse_ids::text[] IS NULL OR warehouse_id = ANY (@warehouse_ids::text[]))
ORDER BY warehouse_id, origin, supplier
LIMIT @max_rows;
