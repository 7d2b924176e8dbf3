-- name: LockTransfers :exec
INSERT INTO transfers (id) SELECT unnest(@ids::text[])
ON CONFLICT (id) DO UPDATE SET id = excluded.id WHERE false;

-- name: GetTransfers :many
SELECT * FROM transfers WHERE id = ANY (@ids::text[]);

-- name: SaveTransfer :exec
UPDATE transfers SET holdings = @holdings WHERE id = @id;

-- name: ListTransfersWithStock :many
SELECT id FROM transfers WHERE id > @after AND holdings <> '[]' ORDER BY id LIMIT @max_rows;
