-- name: GetLastLotRevision :one
SELECT coalesce(max(revision), 0)::bigint AS revision FROM lots WHERE expiry_date <> '';

-- name: ReadLotDates :many
SELECT sku, lot, expiry_date, revision FROM lots
WHERE expiry_date <> '' AND revision > @after AND revision <= @through
ORDER BY revision
LIMIT @max_rows;
