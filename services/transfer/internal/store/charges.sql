-- name: SaveCharge :exec
INSERT INTO charges (target, id, body) VALUES (@target, @id, @body)
ON CONFLICT (target, id) DO UPDATE SET body = excluded.body;

-- name: GetCharge :one
SELECT body FROM charges WHERE target = @target AND id = @id;

-- name: ListCharges :many
SELECT position, body FROM charges
WHERE position > @after AND (@target::text = '' OR target = @target)
ORDER BY position
LIMIT @max_rows;
