-- name: LockLeadTimes :exec
-- A row that does not exist yet locks nothing. Edits are rare, and reads go on.
LOCK TABLE lead_times IN SHARE ROW EXCLUSIVE MODE;

-- name: GetLeadTime :one
SELECT lead_times.* FROM lead_times WHERE warehouse_id = @warehouse_id AND origin = @origin AND supplier = @supplier;

-- name: SaveLeadTime :one
INSERT INTO lead_times (warehouse_id, origin, supplier, days, note) VALUES (@warehouse_id, @origin, @supplier, @days, @note)
ON CONFLICT (warehouse_id, origin, supplier) DO UPDATE SET days = excluded.days, note = excluded.note, revision = DEFAULT
RETURNING lead_times.*;

-- name: DeleteLeadTime :exec
DELETE FROM lead_times WHERE warehouse_id = @warehouse_id AND origin = @origin AND supplier = @supplier;

-- name: ListLeadTimes :many
SELECT lead_times.* FROM lead_times
WHERE (warehouse_id, origin, supplier) > (@after_warehouse_id::text, @after_origin::text, @after_supplier::text)
  AND (@warehouse_ids::text[] IS NULL OR warehouse_id = ANY (@warehouse_ids::text[]))
ORDER BY warehouse_id, origin, supplier
LIMIT @max_rows;
